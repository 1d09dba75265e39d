import assert from "node:assert/strict";
import { SHELL_LIMITS } from "../../src/adapters/shell/command.ts";
import { outcomeOfCommand } from "../../src/adapters/shell/command.ts";
import { readShellLine } from "../../src/adapters/shell/line.ts";

const read = (line, dialect = "bash", folder = "/p") => readShellLine(line, { folder, dialect });
const spelled = ({ words }) => words.map(({ text }) => text).join(" ");

function npmTestIn(line, ...setting) {
  const command = read(line, ...setting).commands?.find((command) => spelled(command).trim() === "npm test");
  assert.ok(command, `not found in: ${line}`);
  return command;
}

function assertOutcomes(expected, lines, dialect = "bash") {
  for (const line of lines) {
    assert.deepEqual([0, 1].map((code) => outcomeOfCommand(npmTestIn(line, dialect), code)), expected, line);
  }
}

Deno.test("the exit code decides for a command that only preparations stand before", () => {
  assertOutcomes(["succeeded", "failed"], [
    "npm test",
    "time npm test > log 2>&1",
    "timeout 60 npm test",
    "/bin/bash -lc 'cd /p && npm test'",
    "set -o pipefail; npm test",
    "set -euo pipefail\ncd web\nexport CI=1\nnpm test\necho done",
    "cd web || exit 1; sudo -u ci env CI=1 nice -n 5 npm test",
    "echo testing && (npm test) && echo passed",
    "npm run lint; npm test",
    "npm test || exit 1",
    "npm test; exit $?",
    "output=$(npm test 2>&1)",
    'sh -c "exec npm test"',
    "if npm test; then echo good; else exit 1; fi",
  ]);
});

Deno.test("only exit 0 decides when another command could have failed", () => {
  assertOutcomes(["succeeded", "unknown"], [
    "npm run lint && npm test",
    "npm test && npm run lint",
    "set -o pipefail; npm test | tail",
    "bash -o pipefail -c 'npm test | tail'",
    "sh -c 'set -o pipefail; npm test'",
    "sh -o pipefail -c 'npm test'",
    "source .venv/bin/activate && npm test",
  ]);
});

Deno.test("exit 0 proves nothing when the status is hidden", () => {
  for (
    const line of [
      "npm test | tail",
      "npm test || true",
      "npm test; echo done",
      "npm test &",
      "! npm test",
      "true || npm test",
      "exit 0; npm test",
      "trap 'exit 0' EXIT; npm test",
      "source other.sh; npm test",
      "npm() { true; }; npm test",
      "set -o pipefail; bash -c 'npm test | tail'",
      "echo $(npm test)",
      "bash -nc 'npm test'",
      "sh -c 'npm test &> log'",
      "sudo -b npm test",
      "timeout --preserve-status 1 npm test",
      "xargs npm test",
      "if cd web; then npm test; fi",
      "for a in $list; do npm test || exit 1; done",
    ]
  ) assert.equal(outcomeOfCommand(npmTestIn(line), 0), "unknown", line);
});

Deno.test("a time-out is not a failure", () => {
  assert.equal(outcomeOfCommand(npmTestIn("timeout 60 npm test"), 124), "unknown");
  assert.equal(outcomeOfCommand(npmTestIn("timeout 60 bash -c 'npm test'"), 137), "unknown");
  assert.equal(outcomeOfCommand(npmTestIn("timeout 60 npm test || exit 1"), 1), "unknown");
  assert.equal(outcomeOfCommand(npmTestIn("timeout 60 npm test"), 127), "unknown");
  assert.equal(outcomeOfCommand(npmTestIn("npm test"), 124), "failed");
});

Deno.test("a command comes with its words, wrappers, variables and surroundings", () => {
  const line = `export A=1; b=$x; cd web && C=3 sudo env D=4 bash -c './deploy.sh "a b" $TAG *.js > log' &`;
  assert.deepEqual(read(line).commands.at(-1), {
    order: 2,
    words: [
      { text: "./deploy.sh", literal: true, pathPattern: false },
      { text: "a b", literal: true, pathPattern: false },
      { text: "$TAG", literal: false, pathPattern: false },
      { text: "*.js", literal: false, pathPattern: true },
    ],
    wrappers: ["sudo", "env", "bash"],
    assignments: [
      { name: "A", value: "1", exported: true },
      { name: "b", value: undefined, exported: false },
      { name: "C", value: "3", exported: true },
      { name: "D", value: "4", exported: true },
    ],
    input: undefined,
    folder: "/p/web",
    background: true,
    pipe: undefined,
    inLoop: false,
    writesFile: true,
    exitZeroProvesSuccess: false,
    failureIsItsOwn: false,
    certainlyRuns: false,
  });
  assert.deepEqual(npmTestIn("(export A=1); B=2 true; npm test").assignments, []);
  assert.deepEqual(read("a $(b) | c; ./env d; command -v e").commands.map(spelled), [
    "b",
    "a $(b)",
    "c",
    "./env d",
    "command -v e",
  ]);
});

Deno.test("the folder follows a literal cd, and is otherwise unknown", () => {
  const folders = {
    "cd a; cd ../b; npm test": "/p/b",
    "(cd a); cd b | cat; npm test": "/p",
    "pushd a && make && popd && npm test": "/p",
    "cd $X && cd /q && npm test": "/q",
    "cd $X && npm test": undefined,
    "cd ~/a && npm test": undefined,
    "cd - && npm test": undefined,
    "make && cd a; npm test": undefined,
    "env -C a npm test": undefined,
    "for a in 1 2; do npm test; cd a; done": undefined,
  };
  for (const [line, folder] of Object.entries(folders)) assert.equal(npmTestIn(line).folder, folder, line);
  assert.deepEqual(read("cd a; cd ..; npm test").foldersEntered, ["/p/a", "/p"]);
  assert.equal(npmTestIn("cd /d/work && cd web && npm test", "bash", "C:\\p").folder, "D:\\work\\web");
});

Deno.test("a line with a syntax error at any depth, or past a limit, is unreadable", () => {
  const { characters, commands, depth } = SHELL_LIMITS;
  for (
    const [line, reason] of [
      ["npm test 'a", /not valid/],
      ["npm test &&", /not valid/],
      ["echo $(if a)", /not valid/],
      [`bash -c 'a "b'`, /not valid/],
      ["a\0b", /NUL/],
      ["a ".repeat(SHELL_LIMITS.words + 1), /words/],
      ["a".repeat(characters + 1), /longer/],
      ...[";", "|", "&&"].map((join) => [`a${join}`.repeat(commands) + "a", /more than 1000 commands/]),
      ["( ".repeat(depth) + "a" + " )".repeat(depth), /nested/],
      ["eval ".repeat(depth) + "a", /nested/],
      ["env ".repeat(depth + 1) + "a", /wrappers/],
      ["$(".repeat(20_000) + ")".repeat(20_000), /./],
    ]
  ) assert.match(read(line).reason ?? "", reason, line.slice(0, 40));
  assert.equal(read("a;".repeat(commands)).commands.length, commands);
  assert.ok(read(`cat > a <<'END'\n${"some text\n".repeat(100_000)}END`).readable);
});

Deno.test("in PowerShell the exit code speaks only for the last command, and other syntax is unreadable", () => {
  assertOutcomes(["succeeded", "failed"], ["npm test", "npm 'test'\r\n", "& npm test", "cd a; npm test"], "powershell");
  assertOutcomes(["unknown", "unknown"], ["npm test | Select-Object -Last 5", "npm test; dir"], "powershell");
  assert.equal(npmTestIn("Set-Location ~; npm test", "powershell").folder, undefined);
  for (const line of ["npm test > log", "& & npm test", "'npm' test", "$a = 1", "npm `\ntest", "exit 0", "a |", ""]) {
    assert.equal(read(line, "powershell").readable, false, line);
  }
});
