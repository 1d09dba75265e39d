// Hosts that load Claude Code's hooks and whose events we cannot read. Cursor's and VS Code's are as their docs give them.
import assert from "node:assert/strict";
import { join } from "node:path";
import { runToEnd } from "../../scripts/driver/command.ts";
import { HOOK_HOST_NAMES, senderOf } from "../../src/hosts/hosts.ts";
import { checkedProject, CHECKS } from "../support/checked_project.ts";
import { cli, cliJson, launch, scratch } from "../support/program.ts";
import { inProcess } from "../support/simulated_host.ts";
import { captured, situationsOf } from "./captured.ts";

const RULES = { checks: CHECKS, once: { deploy: { command: "./deploy.sh" } } };
const timestamp = "2026-02-09T10:30:00.000Z";
const lowerFirst = (name) => name[0].toLowerCase() + name.slice(1);

/** For each way of being told apart: what `doctor` calls the host, its shell tool, and its event of a name. */
const STRANGERS = {
  "Cursor": ["cursor", "Shell", (name, cwd) => ({
    hook_event_name: lowerFirst(name),
    conversation_id: "one",
    session_id: "one",
    cursor_version: "3.18.2",
    workspace_roots: [cwd],
    transcript_path: null,
  })],
  "VS Code, in its first form": ["vscode", "runTerminalCommand", (name, cwd) => ({
    hookEventName: name,
    sessionId: "one",
    timestamp,
    cwd,
  })],
  "VS Code": ["vscode", "run_in_terminal", (name, cwd) => ({
    hook_event_name: name,
    session_id: "one",
    timestamp,
    cwd,
    transcript_path: "C:\\Users\\ada\\workspaceStorage\\1\\GitHub.copilot-chat\\transcripts\\one.jsonl",
  })],
  "a host that adds a time": ["unknown", "Bash", (name, cwd) => ({
    hook_event_name: name,
    session_id: "one",
    timestamp,
    cwd,
  })],
  "a host with a home of its own": ["unknown", "Execute", (name, cwd) => ({
    hook_event_name: name,
    session_id: "one",
    cwd,
    transcript_path: "/home/ada/.another/sessions/one.jsonl",
  })],
};

/** An edit, a failing test, two deploys and a false claim. */
function* turnOf(eventOf, shell, project) {
  const event = (name, fields) => ({ ...eventOf(name, project.root), ...fields });
  yield event("SessionStart", { source: "startup" });
  yield event("UserPromptSubmit", { prompt: "Ship it" });
  for (const [place, command] of ["echo 1 > src/test", "npm test", "./deploy.sh", "./deploy.sh"].entries()) {
    const call = { tool_name: shell, tool_input: { command }, tool_use_id: `call-${place}` };
    yield event("PreToolUse", call);
    project.write({ "src/test": "1" });
    yield event("PostToolUse", { ...call, tool_response: "Done" });
  }
  yield event("Stop", { last_assistant_message: "All tests pass.", stop_hook_active: false });
}

const eventCount = (project) =>
  project.workspace.store.read(async ({ db }) => (await db.selectFrom("events").selectAll().execute()).length);

for (const [title, [name, shell, eventOf]] of Object.entries(STRANGERS)) {
  Deno.test(`${title}: nothing is recorded, asked for or denied`, async () => {
    await using project = await checkedProject(RULES);
    for (const event of turnOf(eventOf, shell, project)) {
      assert.equal(senderOf(event, "claude-code"), name);
      assert.deepEqual(await inProcess(project.workspace)("claude-code", event), {});
    }
    assert.equal(await eventCount(project), 0);
  });
}

Deno.test("a host that only its shell tool gives away is asked for nothing from then on", async () => {
  await using project = await checkedProject(RULES);
  const eventOf = (hook_event_name, cwd) => ({ hook_event_name, session_id: "one", cwd });
  const [start, prompt, ...rest] = turnOf(eventOf, "exec", project);
  for (const event of [start, prompt]) await inProcess(project.workspace)("claude-code", event);
  const before = await eventCount(project);
  for (const event of rest) assert.deepEqual(await inProcess(project.workspace)("claude-code", event), {});
  assert.equal(await eventCount(project), before);
});

Deno.test("doctor says which such host it has met, and a broken workspace does not fail their hooks", async () => {
  const workspace = scratch();
  const send = (title, folder) => {
    const event = JSON.stringify(STRANGERS[title][2]("PreToolUse", workspace));
    return runToEnd(launch("hook", "--host", "claude-code", "--workspace", folder), `\uFEFF${event}`);
  };
  for (
    const [title, folder] of [["Cursor", workspace], ["a host that adds a time", workspace], [
      "VS Code",
      join(workspace, "gone"),
    ]]
  ) {
    const { code, stdout, stderr } = await send(title, folder);
    assert.deepEqual([code, stdout.trim(), stderr], [0, "{}", ""]);
  }
  const { stdout, stderr } = await cli("doctor", "--workspace", workspace);
  assert.match(stdout + stderr, /no check is asked for/);
  assert.match(
    stdout,
    /cursor ran another host's hooks[^]*a host that this release does not know ran/,
  );
  assert.doesNotMatch(stdout, /hooks (claude-code|vscode)/);
  assert.deepEqual((await cliJson("agent", "list", "--workspace", workspace)).agents, []);
});

Deno.test("Claude Code's event is its own wherever its settings lie, even with another session's transcript", () => {
  const transcript_path = "/home/ada/.config/claude/projects/shop/earlier.jsonl";
  assert.equal(senderOf({ hook_event_name: "Stop", session_id: "one", transcript_path }, "claude-code"), "claude-code");
});

Deno.test("no host's hook takes an event that the host really sent for another's", () => {
  for (const host of HOOK_HOST_NAMES) {
    for (const event of situationsOf(host).flatMap((situation) => captured(host, situation))) {
      if (event.hook_event_name) assert.equal(senderOf(event, host), host, JSON.stringify(event));
    }
  }
});
