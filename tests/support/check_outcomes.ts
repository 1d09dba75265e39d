// What comes of a session's checks, as its agent and its person can see it.
import assert from "node:assert/strict";
import { CHECKS } from "./checked_project.ts";
import { cli, isWindows, launch, open } from "./program.ts";
import { tasksOn } from "./tasks.ts";

export const ONE_CHECK = { checks: { test: CHECKS.test } };

/** For a test that gives every host lines in bash. On Windows, most hosts' lines are read as PowerShell. */
export const bashTest = (name, fn) => Deno.test({ name, fn, ignore: isWindows });

export async function assertSilent(stopping) {
  const { sentBack, person } = await stopping;
  assert.deepEqual({ sentBack, person }, { sentBack: undefined, person: "" });
}

export async function assertSentBack(stopping, reason = /npm test/) {
  assert.match((await stopping).sentBack ?? "It was let through", reason);
}

/** The exit code of `check status`, and the state of the first check. */
export async function statusOf(folder, where) {
  const { code, stdout, stderr } = await cli("check", "status", "--json", "--project", folder, ...where);
  assert(stdout, stderr);
  return { code, state: JSON.parse(stdout).checks[0].state };
}

/** The exported events, in order. */
export async function exported(where) {
  const { code, stdout, stderr } = await cli("journal", "export", ...where);
  assert.equal(code, 0, stderr);
  return stdout.trim().split("\n").map((line) => JSON.parse(line));
}

/** The task tool as a session of Claude Code calls it, with the proof that the before-hook adds. */
export async function tasksOfSession(session, where) {
  const event = { session_id: session.id, cwd: session.cwd, hook_event_name: "PreToolUse" };
  const answer = await session.deliver(session.host, { ...event, ...session.mcpCall("packr", "task", {}) });
  const server = await open(launch(...where));
  return {
    ...tasksOn(server, answer.hookSpecificOutput.updatedInput),
    [Symbol.asyncDispose]: () => server.client.close(),
  };
}
