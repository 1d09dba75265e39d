import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { HOOK_HOSTS } from "../../src/hosts/hosts.ts";
import { isIdle } from "../../src/hooks/idleness.ts";
import { denyPersonCommand } from "../../src/hooks/person_commands.ts";
import { filesBelow } from "../../src/platform/files.ts";
import { samples } from "../support/fuzzing.ts";
import { guardedProject, ONCE } from "../support/guarded_project.ts";
import { scratch } from "../support/program.ts";
import { HOSTS, inProcess, SimulatedSession } from "../support/simulated_host.ts";

const LINES = [
  "ls -la",
  "git status",
  "npm test",
  "./deploy.sh a",
  `./dep""loy.sh b`,
  "cd inner && ./ship.sh",
  "./ship.sh",
  "inner/ship.sh",
  "bash '../inner/ship.sh'",
  "cat src/test",
  "packr-agent-mcp mission accept x",
];

Deno.test("a hook is idle only where the whole of it would answer nothing and write nothing", async () => {
  await using project = await guardedProject(ONCE, {
    "inner/packr.jsonc": { once: { ship: { command: "./ship.sh" } } },
  });
  const { root, home, workspace } = project;
  const folders = [root, join(root, "src"), join(root, "inner"), scratch()];
  const call = fc.oneof(fc.constantFrom(...LINES), fc.constantFrom(["packr", "task"], ["billing-eu", "send_invoice"]));
  const sessions = fc.tuple(
    fc.constantFrom(...HOSTS),
    fc.array(fc.tuple(fc.constantFrom(...folders), call), { minLength: 4 }),
  );
  const remembered = () => filesBelow(join(home, ".packr")).filter((name) => name.startsWith("sessions/"));
  const seen = { idle: 0, busy: 0 };

  async function deliver(host, input) {
    const event = HOOK_HOSTS[host].read(input);
    const [wasIdle, before] = [isIdle(event, { host, enforce: false, root: home }), remembered()];
    const answer = await denyPersonCommand(event) ?? await inProcess(workspace)(host, input);
    seen[wasIdle ? "idle" : "busy"]++;
    if (wasIdle) assert.deepEqual([answer, remembered()], [{}, before], JSON.stringify(input));
    return answer;
  }

  for (const [host, steps] of await samples(sessions, 30)) {
    const session = new SimulatedSession(host, root, deliver);
    for (const [cwd, what] of steps) {
      await session.before({ cwd, ...Array.isArray(what) ? session.mcpCall(...what, {}) : session.shellCall(what) });
    }
  }
  assert(seen.idle > 10 && seen.busy > 10, JSON.stringify(seen));
});
