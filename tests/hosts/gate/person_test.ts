import assert from "node:assert/strict";
import { inEachHost } from "../rig/host.ts";
import { Installation } from "../rig/installation.ts";

inEachHost("without --enforce, an agent hears of a person's pause, and its shell cannot lift it", async (host) => {
  const packr = await Installation.into(host);
  let printedCommand = "";
  const pauseThenMention = async () => {
    const { uuid } = await packr.onlyAgent();
    const paused = await packr.json<{ operator_command: string }>("agent", "pause", uuid, "--reason", "Wrong branch");
    printedCommand = paused.operator_command;
    return { shell: "echo packr-agent-mcp agent resume" };
  };
  const resume = () => ({ shell: printedCommand });
  const turn = await host.run([{ shell: "echo working" }, pauseThenMention, resume]);
  assert.doesNotMatch(turn.resultOf(pauseThenMention), /speaks for a person/);
  assert.match(turn.resultOf(resume), /speaks for a person[^]*Show the command to your person/);
  assert.match(JSON.stringify(turn.requests.at(-1)), /Wrong branch/);
  assert((await packr.onlyAgent()).paused_by_person);
});
