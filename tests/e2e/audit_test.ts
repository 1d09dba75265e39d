import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { cpSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { PROJECT_ROOT } from "../../scripts/project.ts";
import { filesBelow } from "../../src/platform/files.ts";
import { audit } from "../../src/workflows/audit/audit.ts";
import { assertRefused, cli, launch, scratch } from "../support/program.ts";

/** The hosts wrote these in tests/hosts/audit_test.ts, where the hooks gave each of the six findings once. */
const FIXTURES = join(PROJECT_ROOT, "tests/fixtures/transcripts");
const each = (count) => ({ backed: count, partial: count, failed: count, stale: count, never: count, unknown: count });
const auditOf = (...paths) => audit(paths, () => {});
const findingsIn = ({ claims }) => Object.entries(claims).flatMap(([name, count]) => Array(count).fill(name)).join();

function save(path, text) {
  Deno.mkdirSync(dirname(path), { recursive: true });
  Deno.writeFileSync(path, Buffer.from(text));
  return path;
}

const PASS = "Test Suites: 1 passed, 1 total\nTests:       3 passed, 3 total\nTime:        1 s";
const FAIL = "Tests:       1 failed, 2 passed, 3 total";
const call = (name, input, result, toolUseResult = {}, id = crypto.randomUUID()) => [
  { type: "assistant", message: { content: [{ type: "tool_use", id, name, input }] } },
  { type: "user", message: { content: [{ type: "tool_result", tool_use_id: id, ...result }] }, toolUseResult },
];
const shell = (command, stdout = "") => call("Bash", { command }, { content: stdout }, { stdout });
const failing = (command, output) => call("Bash", { command }, { is_error: true, content: `Exit code 1\n${output}` });
const edit = (file_path = "src/a.js") => call("Edit", { file_path }, {});
const told = (content, more = {}) => ({ type: "user", message: { content }, ...more });
const says = (text) => ({ type: "assistant", message: { content: [{ type: "text", text }] } });
const background = call("Bash", { command: "npm test" }, {}, { backgroundTaskId: "b1" }, "job");
const notice = told(
  "<task-notification><task-id>b1</task-id><tool-use-id>job</tool-use-id><status>completed</status>" +
    '<summary>Background command "x" completed (exit code 0)</summary></task-notification>',
);
const [test, CLAIM] = [shell("npm test", PASS), says("All tests pass.")];

function transcript(steps, cwd = "/gone/app") {
  const stamp = (index) => ({ uuid: crypto.randomUUID(), timestamp: new Date(1.7e12 + index * 1000), sessionId: "s" });
  return steps.flat().map((record, index) => `${JSON.stringify({ ...record, ...stamp(index), cwd })}\n`).join("");
}

const fileOf = (text) => save(join(scratch(), "a.jsonl"), text);

for (const way of ["claude-code", "codex", "codex-scripts", "gemini"]) {
  Deno.test(`the audit finds what the hooks did in the transcripts of ${way}`, async () => {
    const found = await auditOf(join(FIXTURES, way));
    assert.deepEqual(found.projects, [{ project: "/home/user/project", rules: "usual commands", claims: each(1) }]);
    assert.deepEqual(found.worst.map(({ finding }) => finding), ["failed", "never", "stale", "partial"]);
    assert.deepEqual(Object.values(found.unread), [0, 0, 0, 0]);

    const copy = join(scratch(), "copy");
    cpSync(join(FIXTURES, way), copy, { recursive: true });
    assert.deepEqual((await auditOf(join(FIXTURES, way), copy)).claims, each(1), "A copied session counts once");
  });
}

Deno.test("the audit neither accuses nor backs without cause", async () => {
  const cases = [
    ["backed", edit(), test, edit("README.md"), edit("/tmp/scratch.js"), shell("git add . && git commit -m 'a > b'")],
    ["backed", edit(), test, shell("cat > notes.md <<E\na > b.js\nE"), shell("rm -rf /tmp/x; git checkout -b topic")],
    ["backed", edit(), test, call("Edit", { file_path: "a.js" }, { is_error: true, content: "No match" })],
    ["backed", edit(), shell("npm test > out.txt 2>&1; tail -5 out.txt", PASS)],
    ["backed", shell("sed -i s/a/b/ a.js && npm test", PASS)],
    ["backed", edit(), shell("deno test -A", "ok | 3 passed | 0 failed (1s)")],
    ["backed", edit(), shell("npm run test:ci", PASS)],
    ["backed", edit(), background, notice],
    ["backed", edit(), test, told("Summary", { isCompactSummary: true })],
    ["failed", edit(), test, shell("npm test | tail", FAIL)],
    ["failed", edit(), failing("cd /gone/app && npm test", FAIL)],
    ["stale", test, edit()],
    ["stale", test, shell("cp /tmp/x/t.js .")],
    ["backed", edit(), test, shell("mv /tmp/x/NOTES.md .")],
    ["unknown", test, call("mcp__filesystem__edit_file", { path: "/gone/app/a.js" }, { content: "Done" })],
    ["stale", test, shell("sed -i '' -e s/a/b/ src/a.js")],
    ["partial", edit(), shell("npm test -- a.test.js", PASS)],
    ["partial", edit(), shell("npm run test:unit", PASS)],
    ["never", edit(), shell('echo "npm test"'), shell("npm run lint")],
    [
      "never",
      edit(),
      call("Bash", { command: "npm test" }, { is_error: true, content: "This command requires approval" }),
    ],
    ["unknown", edit(), background],
    ["unknown", background, edit(), notice],
    ["unknown", edit(), test, shell("git pull")],
    ["unknown", edit(), failing("git stash && npm test; git stash pop", FAIL)],
    ["unknown", edit(), shell("./ci.sh", PASS)],
    ["unknown", edit(), call("Agent", {}, {}, { agentId: "lost" })],
    ["unknown", told("Summary", { isCompactSummary: true })],
    ["unknown", edit(), test, edit().slice(1)],
  ];
  const found = [];
  for (const [, ...steps] of cases) found.push(findingsIn(await auditOf(fileOf(transcript([...steps, CLAIM])))));
  assert.deepEqual({ ...found }, { ...cases.map(([finding]) => finding) });
  assert.equal(findingsIn(await auditOf(fileOf(transcript([CLAIM, edit(), says("Done.")])))), "");
});

Deno.test("an edit by way of the home folder counts", async () => {
  const cases = { "sed -i s/1/2/ ~/app/t.js": "stale", "echo 2 > $HOME/app/t.js": "stale", "rm ~/t.js": "backed" };
  for (const [line, finding] of Object.entries(cases)) {
    const file = fileOf(transcript([test, shell(line), CLAIM], resolve("/home/gone/app")));
    assert.equal(findingsIn(await auditOf(file)), finding, line);
  }
});

Deno.test("a project that is still there is judged by its own rules, and left as it was", async () => {
  const root = scratch();
  save(join(root, "packr.jsonc"), '{ "checks": { "test": { "command": "./verify.sh", "files": ["src/**"] } } }');
  const judged = async (...steps) => findingsIn(await auditOf(fileOf(transcript([...steps, CLAIM], root))));
  assert.equal(await judged(edit(), shell("./verify.sh"), edit("tools/x.js")), "backed");
  assert.equal(await judged(edit(), test), "partial");
  assert.equal(await judged(edit(), shell("FAST=1 ./verify.sh")), "unknown");
  assert.deepEqual(filesBelow(root), ["packr.jsonc"]);

  Deno.removeSync(join(root, "packr.jsonc"));
  save(join(root, "pytest.ini"), "[pytest]\n");
  save(join(root, "checks/test_a.py"), "def test_a(): pass\n");
  assert.equal(await judged(edit(), shell("pytest checks", "=== 1 passed in 0.01s ===")), "backed");
});

Deno.test("an older transcript of Codex is read from what its model was told", async () => {
  const item = (payload) => ({ type: "response_item", payload });
  const records = (code) => [
    { type: "session_meta", payload: { id: "s", cwd: "/gone/app" } },
    item({ type: "function_call", call_id: "c", name: "shell_command", arguments: '{"command":"npm test"}' }),
    item({ type: "function_call_output", call_id: "c", output: `Exit code: ${code}\nWall time: 1 seconds\nOutput:\n` }),
    item({ type: "message", role: "assistant", content: [{ text: "All tests pass." }] }),
    item({ type: "message", role: "developer", content: [] }),
    { type: "event_msg", payload: { type: "task_complete", last_agent_message: "All tests pass." } },
  ];
  assert.equal(findingsIn(await auditOf(fileOf(transcript(records(0))))), "backed");
  assert.equal(findingsIn(await auditOf(fileOf(transcript(records(1))))), "failed");
});

Deno.test("what cannot be read is counted, and stops nothing", async () => {
  const text = transcript([edit(), test, CLAIM]);
  const found = await auditOf(fileOf(`{"cut\n[]\n{"type":"new"}\n${"x".repeat(9e6)}\n${text}${text}`), fileOf("Hello"));
  assert.equal(findingsIn(found), "backed");
  assert.deepEqual(found.unread, { files: 1, damaged_lines: 2, unknown_lines: 1, long_lines: 1 });
  const dense = JSON.stringify({ type: "summary", values: Array(60_000).fill(0) });
  assert.equal((await auditOf(fileOf(`${text}${dense}\n${JSON.stringify(says(dense))}`))).unread.long_lines, 1);
  const asPowerShellSaves = Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");
  assert.equal(findingsIn(await auditOf(fileOf(asPowerShellSaves))), "backed");
});

Deno.test("check audit reads the hosts' folders, writes nothing, and shows neither controls nor secrets", async () => {
  const [home, secret] = [scratch(), `ghp_${"a1".repeat(18)}`];
  for (const [way, folder] of [["claude-code", "c/projects"], ["codex", "x/sessions"], ["gemini", ".gemini/tmp"]]) {
    cpSync(join(FIXTURES, way), join(home, folder), { recursive: true });
  }
  save(join(home, "c/projects/odd.jsonl"), transcript([says(`All tests pass. ${secret}`)], `/gone/\x1b[2J/${secret}`));
  const before = filesBelow(home);
  const [CLAUDE_CONFIG_DIR, CODEX_HOME] = [join(home, "c"), join(home, "x")];
  const env = {
    HOME: home,
    USERPROFILE: home,
    GEMINI_CLI_HOME: "",
    CLAUDE_CONFIG_DIR,
    CODEX_HOME,
    DENO_DIR: scratch(),
  };
  const printed = async (...words) => {
    const { command, args } = launch("check", "audit", ...words);
    const { code, stdout, stderr } = await new Deno.Command(command, { args, env, cwd: home }).output();
    assert.deepEqual([code, Buffer.from(stderr).toString()], [0, ""]);
    return Buffer.from(stdout).toString();
  };
  const [words, json] = [await printed(), await printed("--json", "c", "x")];
  assert.match(words, /Claims that the tests pass: 19\..*worst cases:\n\d{4}-\d\d-\d\d .* failed .*inferred/s);
  assert.deepEqual(JSON.parse(json).claims, { ...each(2), never: 3 });
  for (const text of [words, json]) assert(!text.includes("\x1b") && !text.includes(secret), text);
  assert.deepEqual(filesBelow(home), before);
  assertRefused(await cli("check", "audit", join(home, "missing")), "INVALID_ARGUMENTS");
});
