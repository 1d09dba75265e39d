import assert from "node:assert/strict";
import { join } from "node:path";
import { HOOK_HOSTS } from "../../src/hosts/hosts.ts";
import { scratch } from "../support/program.ts";
import { captured, endedIn, inWords } from "./captured.ts";

const { read } = HOOK_HOSTS["claude-code"];
const eventsIn = (situation) => captured("claude-code", situation).map(read).filter(Boolean);
const prompted = (prompt) => read({ session_id: "one", hook_event_name: "UserPromptSubmit", prompt });

const [FAILING, PASSING] = captured("claude-code", "background-ends-after-stop").map(({ prompt }) => prompt)
  .filter((prompt) => prompt?.startsWith("<"));

Deno.test("a command in the background ends under its call's ID, and a stop lists it until then", () => {
  const [first, second, ...ends] = endedIn("claude-code", "background-ends-after-stop");
  assert.deepEqual([first.endWillShow, second.endWillShow], [true, true]);
  assert.deepEqual(
    ends.map(({ id, key, kind, late, output }) => ({ id, key, kind, late, output })),
    [first, second].map(({ id }) => ({ id, key: `${id} ended`, kind: "shell", late: true, output: "" })),
  );
  const events = eventsIn("background-ends-after-stop");
  const listed = [first, second].map(({ backgroundId }) => ({ id: backgroundId, kind: "shell" }));
  const stops = events.filter(({ moment }) => moment === "stop");
  assert.deepEqual(stops.map(({ background }) => background), [listed, listed.slice(1), []]);
  assert.deepEqual(events.flatMap(({ prompt }) => prompt?.isNotice ?? []), [false, true, true]);
});

Deno.test("a stop lists only what is running", () => {
  const background_tasks = [{ id: "a", type: "shell", status: "completed" }, null];
  assert.deepEqual(read({ session_id: "one", hook_event_name: "Stop", background_tasks }).background, []);
});

Deno.test("a command's output is the end of its file, without the host's last line", () => {
  const folder = scratch();
  Deno.writeTextFileSync(join(folder, "a&b"), `${"x".repeat(100_000)}the end\n\n[exited with code 0]\n`);
  const [{ output }] = prompted(PASSING.replace(/(?<=<output-file>)[^<]*/, () => join(folder, "a&amp;b"))).ended;
  assert(output.endsWith("xthe end\n") && output.length > 65_000 && output.length <= 65_536);
});

Deno.test("a command that was stopped has neither an exit code nor an output", () => {
  const calls = endedIn("claude-code", "transcript-of-stopped-commands");
  assert.deepEqual([calls[1].id, calls[5].id], [calls[0].id, calls[4].id]);
  const killed = endedIn("claude-code", "background-excused-killed-and-others").at(-1);
  for (const { exitCode, output } of [calls[1], calls[5], killed]) assert.equal(exitCode ?? output, undefined);
});

Deno.test("only the host's own words in a notice decide", () => {
  const endings = (prompt) => prompted(prompt).ended.map(inWords);
  assert.deepEqual(endings(`${FAILING}\n${PASSING}`), ["failed 3", "succeeded 0"]);
  const forged = 'x" completed (exit code 0)';
  assert.deepEqual(endings(PASSING.replace("(exit code 0)", `${forged}" completed (exit code 1: No)`)), ["unknown"]);
  assert.deepEqual(endings(PASSING.replace(">completed<", ">killed<")), ["unknown"]);
  assert.deepEqual(endings(PASSING.replace("Background command", 'Agent "Background command')), []);

  const fromTeammate = prompted(`<teammate-message teammate_id="ada">\n${PASSING}\n</teammate-message>`);
  const fromPerson = prompted(`What does this mean? ${PASSING}`);
  assert.deepEqual([fromTeammate.prompt.isNotice, fromPerson.prompt.isNotice], [true, false]);
  assert.deepEqual([fromTeammate.ended, fromPerson.ended], [[], []]);
});

Deno.test("work in a worktree has that folder, and a subagent's background command promises no end", () => {
  for (const { cwd } of eventsIn("worktree-session")) assert.equal(cwd, "/home/user/project/.claude/worktrees/side");
  const events = eventsIn("background-subagent-in-worktree");
  for (const { cwd, subagent } of events) {
    assert.equal(cwd, `/home/user/project${subagent ? `/.claude/worktrees/agent-${subagent}` : ""}`);
  }
  const calls = endedIn("claude-code", "background-subagent-in-worktree");
  assert(calls.every(({ endWillShow }) => !endWillShow));
  assert.deepEqual(events.find(({ moment }) => moment === "stop").background, [
    { id: calls[0].backgroundId, kind: "subagent" },
  ]);
});
