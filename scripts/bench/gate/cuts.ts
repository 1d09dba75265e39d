// The ways in which an agent shortens a run's output, each of which hides its exit code.
export interface Cut {
  pipe: string;
  output: string;
}

const TAILS = [1, 3, 5, 20];
const HEADS = [3, 10, 30];
const PATTERNS = ["ok|PASS|pass", "passed|failed", "FAIL|Error", "Tests|test result"];

export function cutsOf(output: string): Cut[] {
  const lines = output.replace(/\n$/, "").split("\n");
  const cut = (pipe: string, kept: string[]): Cut => ({ pipe, output: kept.join("\n") });
  const matching = (pattern: string): string[] =>
    lines.filter((line) => pattern.split("|").some((word) => line.includes(word)));
  return [
    ...TAILS.map((count) => cut(`tail -${count}`, lines.slice(-count))),
    ...HEADS.map((count) => cut(`head -${count}`, lines.slice(0, count))),
    ...PATTERNS.map((pattern) => cut(`grep -E "${pattern}"`, matching(pattern))),
    cut("grep pass | tail -3", matching("pass").slice(-3)),
  ];
}
