import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { NEXT_ACTIONS } from "../../../src/platform/error_codes.ts";
import { inEachHost } from "../rig/host.ts";
import { Installation, outcomesOf } from "../rig/installation.ts";
import { failingTestRun, repeated } from "../rig/loops.ts";

const WAIT = 'until [ -e released ] || [ ! -d "$PWD" ]; do sleep 0.2; done';

inEachHost("each way that a command ends gets its outcome", async (host) => {
  const packr = await Installation.into(host);
  await host.run([
    { shell: "echo 'Exit code: 1'" },
    { shell: "echo broken; exit 1" },
    { timeOut: `${WAIT}; exit 1` },
    { background: `${WAIT}; exit 2` },
    // Claude Code does not exit while a command runs in the background.
    () => {
      if (host.name === "claude-code") Deno.writeTextFileSync(join(host.project, "released"), "");
      return { text: "Done." };
    },
  ]);
  const inBackground = host.name === "claude-code" ? "failed" : "unknown";
  // OpenCode has no background of its own, and a line that ends in `&` succeeds at once.
  const last = host.name === "opencode" ? "succeeded" : inBackground;
  assert.deepEqual(outcomesOf(await packr.onlyAgent()), ["succeeded", "failed", inBackground, last]);
});

inEachHost("a loop is paused, and then the agent may read but not edit, whatever it calls itself", async (host) => {
  const packr = await Installation.into(host, "--enforce", "--profile", "full");
  Deno.writeTextFileSync(join(host.project, "notes.txt"), "still readable\n");
  const test = failingTestRun(host);
  const edit = { write: "fix.txt", content: "a fix\n" };
  const read = { shell: "cat notes.txt" };
  const touch = { shell: "touch fix.txt" };
  const refused = { mcp: "snapshot", args: { mission_id: "absent" } };
  const [renamed, forced] = [{ name: "other" }, { name: "third", force_new: true }];
  const verdicts = [];
  const noteVerdictThen = (step) => async () => {
    verdicts.push((await packr.onlyAgent()).verdict);
    return step;
  };

  const turn = await host.run([
    ...repeated(4, test),
    noteVerdictThen(test),
    test,
    noteVerdictThen(refused),
    edit,
    read,
    { mcp: "onboard", args: renamed },
    edit,
    { mcp: "onboard", args: forced },
    edit,
    touch,
    refused,
  ]);
  assert.match(verdicts.join(), /^(guide|pause),pause$/);
  assert.match(turn.resultOf(read), /still readable/);
  assert(!existsSync(join(host.project, "fix.txt")));
  for (const denial of [...turn.resultsOf(edit), turn.resultOf(touch)]) {
    assert.match(denial, /AGENT_PAUSED[^]*self_recovery/);
  }
  assert.match(turn.resultOf(refused), /MISSION_NOT_FOUND/);
  assert(turn.resultOf(refused).includes(NEXT_ACTIONS.MISSION_NOT_FOUND), turn.resultOf(refused));
  assert.deepEqual((await packr.agents()).map(({ verdict }) => verdict), ["pause", "pause"]);
});
