import assert from "node:assert/strict";
import { runToEnd } from "../../scripts/driver/command.ts";
import { HOOK_HOSTS, type HookHost } from "../../src/hosts/hosts.ts";
import { cliJson, launch, scratch } from "../support/program.ts";
import { endedIn, eventsOf } from "./captured.ts";
import { EXPECTED } from "./expected.ts";

/** The record shows only a call's last ending, and none of our own tools' calls. */
function outcomesToShow(host: HookHost, situation: string): string[] {
  const outcomes = new Map<string, string>();
  // An event before a call only frees a reservation, and leaves the rest to the next one.
  const recorded = new Set(
    eventsOf(host, situation).map((event) => HOOK_HOSTS[host].read(event))
      .flatMap((event) => event && event.moment !== "before_tool" ? event.ended.map(({ id }) => id) : []),
  );
  endedIn(host, situation).forEach(({ id, key, mcp }, index) => {
    if (mcp?.server !== "packr" && recorded.has(id)) {
      outcomes.set(id ?? key, EXPECTED[host][situation][index].split(/\W/)[0]);
    }
  });
  return [...outcomes.values()];
}

/** Gives a situation's events to the `hook` command, each `deliveries` times, and checks what is then on record. */
export async function assertReplays(host: HookHost, situation: string, deliveries = 1): Promise<void> {
  const where = ["--workspace", scratch()];
  for (const event of eventsOf(host, situation)) {
    for (let delivery = 0; delivery < deliveries; delivery++) {
      const hook = launch("hook", "--host", host, "--enforce", ...where);
      const { code, stdout, stderr } = await runToEnd(hook, JSON.stringify(event));
      assert.deepEqual([code, stderr, typeof JSON.parse(stdout)], [0, "", "object"]);
    }
  }
  const { agents } = await cliJson("agent", "list", ...where);
  const shown = await Promise.all(agents.map(({ uuid }) => cliJson("agent", "show", uuid, ...where)));
  const [found, expected] = [
    shown.flatMap(({ calls }) => calls.map(({ outcome }) => outcome)),
    outcomesToShow(host, situation),
  ];
  // The calls of a session and its subagent have no common order on record.
  if (agents.length > 1) assert.deepEqual(found.sort(), expected.sort());
  else assert.deepEqual(found, expected);
}
