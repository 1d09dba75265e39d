import assert from "node:assert/strict";
import { join } from "node:path";
import { runTool } from "../../scripts/project.ts";
import { COMMANDS } from "../../src/cli/commands/table.ts";
import { commandLine } from "../../src/platform/shell.ts";
import { cli, isWindows, scratch } from "../support/program.ts";

/** What bash offers at the end of each line, which is given as the words that bash would make of it. */
async function completedByBash(lines) {
  const script = join(scratch(), "complete.sh");
  const asked = lines.map((args) =>
    `COMP_WORDS=(${commandLine({ command: "packr-agent-mcp", args })}); COMP_CWORD=${args.length}; ` +
    `"$completer"; echo "[\${COMPREPLY[*]}]"`
  );
  const completer = "completer=$(complete -p packr-agent-mcp | sed 's/.*-F //; s/ .*//')";
  Deno.writeTextFileSync(script, [(await cli("completions", "bash")).stdout, completer, ...asked].join("\n"));
  const output = await runTool("bash", [script]);
  return output.trim().split("\n").map((line) => line.slice(1, -1).split(" ").filter(Boolean));
}

Deno.test("bash completes every declared command, option and choice", { ignore: isWindows }, async () => {
  const expected = [];
  for (const [name, { load }] of Object.entries(COMMANDS)) {
    const { options, operands = [], operandChoices = {} } = (await load()).command;
    const words = name.split(" ");
    expected.push([words, [words.at(-1)]]);
    expected.push([[...words, "--"], [...Object.keys(options).map((option) => `--${option}`), "--help"]]);
    for (const [option, { choices }] of Object.entries(options)) {
      if (choices) expected.push([[...words, `--${option}`, ""], choices]);
    }
    for (const [operand, choices] of Object.entries(operandChoices)) {
      expected.push([[...words, ...operands.slice(0, operands.indexOf(operand)), ""], choices]);
      assert(operands.includes(operand), `${name} has no operand ${operand}`);
    }
  }
  const offered = await completedByBash(expected.map(([line]) => line));
  for (const [index, [line, words]] of expected.entries()) {
    assert.deepEqual(words.filter((word) => !offered[index].includes(word)), [], line.join(" "));
  }
});

Deno.test("bash tells an option's value from a command or an operand", { ignore: isWindows }, async () => {
  const cases = [
    [["journal", "re"], ["restore", "rebuild", "redact"]],
    [["--profile", "c"], ["compact"]],
    [["init", "--profile", "="], ["compact", "full"]],
    [["init", "journal", "--host", "=", "cl"], ["claude-code", "claude-desktop"]],
    [["host-config", "--workspace", "a dir", "--json", "co"], ["codex", "copilot"]],
    [["host-config", "--workspace", "a", "=", "b", "co"], ["codex", "copilot"]],
    [["host-config", "--workspace", "co"], []],
    [["host-config", "codex", "co"], []],
    [["$(false) *", ""], []],
  ];
  assert.deepEqual(await completedByBash(cases.map(([line]) => line)), cases.map(([, words]) => words));
});

Deno.test("each shell has a script, and another is wrong usage", async () => {
  for (const shell of ["zsh", "fish", "powershell"]) {
    assert.match((await cli("completions", shell)).stdout, /journal verify\|/);
  }
  const { code, stderr } = await cli("completions", "csh");
  assert.deepEqual([code, stderr.split("\n")[0]], [2, "SHELL must be one of: bash, zsh, fish, powershell"]);
});
