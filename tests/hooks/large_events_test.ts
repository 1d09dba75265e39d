import assert from "node:assert/strict";
import * as fc from "fast-check";
import { HOOK_HOSTS } from "../../src/hosts/hosts.ts";
import { parseLargeEvent } from "../../src/hosts/large_events.ts";
import { samples } from "../support/fuzzing.ts";
import { guardedProject } from "../support/guarded_project.ts";
import { HOSTS, SimulatedSession, throughProgram } from "../support/simulated_host.ts";
import { captured } from "./captured.ts";

const MEGABYTES_3 = 3_000_000;
const parsed = (event, space = 0) => parseLargeEvent(new TextEncoder().encode(JSON.stringify(event, null, space)));

Deno.test("a large value keeps its ends and its identity, and the rest of the event is whole", async () => {
  const awkward = fc.array(fc.constantFrom("\\", '"', "\n", "\x01", "é", "a", ",", "}", "[", ":"), { minLength: 1 });
  for (const [small, pieces, space] of await samples(fc.tuple(fc.jsonValue(), awkward, fc.constantFrom(0, 2)), 12)) {
    const half = pieces.join("").repeat(MEGABYTES_3 / 2 / pieces.length);
    const withMiddle = (middle) => ({ small, response: { small, text: `start${half}${middle}${half}end` } });
    const event = await parsed(withMiddle("a"), space);
    const plain = JSON.parse(JSON.stringify(small));
    assert.deepEqual([event.small, event.response.small], [plain, plain]);
    const { text } = event.response;
    assert(text.startsWith("start") && text.endsWith("end") && text.length < 70_000);
    assert.notEqual((await parsed(withMiddle("b"), space)).response.text, text);
  }
  const many = await parsed({ name: "kept", response: Array(MEGABYTES_3 / 3).fill([]) });
  assert.deepEqual([many.name, typeof many.response], ["kept", "string"]);
  assert.equal(await parseLargeEvent(new TextEncoder().encode(`{"a": "${"x".repeat(MEGABYTES_3)}`)), undefined);
});

Deno.test("in a very large event a guarded command is still denied, and an outcome still seen", async () => {
  await using project = await guardedProject();
  const padding = "error\n".repeat(MEGABYTES_3 / 6);
  for (const host of HOSTS) {
    const session = new SimulatedSession(host, project.root, throughProgram(project.where));
    const call = session.shellCall(`./deploy.sh ${host}`);
    assert.equal((await session.before(call)).denial, undefined);
    await session.exited(call, 0, host === "codex" ? "" : padding);
    const again = session.shellCall(call.tool_input.command);
    again.tool_input.description = padding;
    assert.match((await session.before(again)).denial, /^OPERATION_ALREADY_RAN/, host);
  }
  const session = new SimulatedSession("claude-code", project.root, throughProgram(project.where));
  const hidden = session.shellCall(`: '${padding}'; ./migrate.sh; : '${padding}'`);
  assert.match((await session.before(hidden)).denial, /^OPERATION_UNGUARDABLE/);
});

Deno.test("a line is unread only if it was really shortened, whatever it says", async () => {
  const padding = "x".repeat(MEGABYTES_3);
  const { command: shortened } = await parsed({ command: padding });
  const typed = `packr-agent-mcp mission accept one # ${shortened.replaceAll("x", "").trim()}`;
  for (const host of HOSTS) {
    const [before] = captured(host, "shell-exit-0");
    const lineOf = async (tool_input) => {
      const { shell, hasUnreadLine } = HOOK_HOSTS[host].read(await parsed({ ...before, tool_input })).call;
      return hasUnreadLine ? "unread" : shell?.line;
    };
    assert.equal(await lineOf({ command: typed }), typed);
    assert.equal(await lineOf({ command: typed, description: padding }), typed);
    assert.equal(await lineOf({ command: padding }), "unread");
    const crowd = Object.fromEntries(Array.from({ length: 2000 }, (_, place) => [`field${place}`, 0]));
    assert.equal(await lineOf({ command: "ls", padding, ...crowd }), "unread");
  }
});
