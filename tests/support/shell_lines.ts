// Random bash lines, and what real bash does with them.
import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { scratch } from "./program.ts";

const quoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

const JOINS = ["&&", "&&", "&&", "||", "||", ";", ";", "\n", "|"];

const ENCLOSURES: ((line: string) => string)[] = [
  (line) => `( ${line} )`,
  (line) => `{ ${line}; }`,
  (line) => `{ ! { ${line}; }; }`,
  (line) => `{ time { ${line}; }; }`,
  (line) => `{ { ${line}; } & }`,
  (line) => `{ set -e; ${line}; }`,
  (line) => `{ set -o pipefail; ${line}; }`,
  (line) => `{ ${line}; } 2>&1`,
  (line) => `{ ${line}; } < missing`,
  (line) => `out=$( ${line} )`,
  (line) => `export out="$( ${line} )"`,
  (line) => `echo "$( ${line} )"`,
  (line) => `echo \${nothing:-$( ${line} )}`,
  (line) => `echo \`${line.replace(/[\\`$]/g, "\\$&")}\``,
  (line) => `cat <( ${line} )`,
  (line) => `[[ -n $( ${line} ) ]]`,
  (line) => `bash -c ${quoted(line)}`,
  (line) => `timeout 60 bash -eo pipefail -c ${quoted(line)}`,
  (line) => `eval ${quoted(line)}`,
  (line) => `bash <<< ${quoted(line)}`,
  (line) => `trap ${quoted(line)} EXIT`,
  (line) => `for round in 1 2; do ${line}; done`,
  (line) => `while ${line}; do break; done`,
  (line) => `{ f@() { ${line}; }; f@; }`,
];

const BRANCHES: ((one: string, other: string, third: string) => string)[] = [
  (one, other) => `if ${one}; then ${other}; fi`,
  (one, other, third) => `if ${one}; then ${other}; else ${third}; fi`,
  (one, other, third) => `if false; then ${one}; elif ${other}; then ${third}; else exit 1; fi`,
  (one, other, third) => `case b in a) ${one};; b) ${other};& *) ${third};; esac`,
];

/** Lines that put these commands together in every way that bash has. Each `@` becomes a number of its own. */
export function linesOf(command: fc.Arbitrary<string>, depth = 3): fc.Arbitrary<string> {
  let line = command;
  for (let level = 0; level < depth; level++) {
    line = fc.oneof(
      { weight: 2, arbitrary: command },
      { weight: 5, arbitrary: fc.tuple(line, fc.constantFrom(...JOINS), line).map((parts) => parts.join(" ")) },
      {
        weight: 4,
        arbitrary: fc.tuple(fc.constantFrom(...ENCLOSURES), line).map(([enclose, inner]) => enclose(inner)),
      },
      {
        weight: 1,
        arbitrary: fc.tuple(fc.constantFrom(...BRANCHES), line, line, line).map(([branch, ...parts]) =>
          branch(...parts)
        ),
      },
    );
  }
  return line.map((text) => {
    let number = 0;
    // A function's name is the same where it is defined and called, and differs from that of any function around it.
    const open: number[] = [];
    return text.replace(/f@\(|f@|@/g, (mark) => {
      if (mark === "f@(") return `f${open[open.push(++number) - 1]}(`;
      return mark === "f@" ? `f${open.pop()}` : String(++number);
    });
  });
}

/** `probe NAME CODE` reports that it ran, and where, and exits with the code. */
const probeCall = fc.tuple(
  fc.constantFrom(
    "",
    "",
    "",
    "",
    "CI=1 ",
    "env CI=1 ",
    "timeout -k 1 60 ",
    "nice -n 1 ",
    "nohup ",
    "command ",
    "exec ",
  ),
  fc.constantFrom("probe", "probe", "'probe'", 'pr"o"be', "\\probe"),
  fc.constantFrom(" p@ 0", " p@ 0", " p@ 1", " p@ 3"),
  fc.constantFrom("", "", "", "", "", " 2>&1", " > log", " > missing/log"),
).map((parts) => parts.join(""));

const steering = fc.constantFrom(
  ...["cd ../one", "cd ../two", "cd inner", "cd missing", 'cd "$OLDPWD"', "pushd ../two", "popd"],
  ...["exit", "exit 0", "exit 1", "exit $?", "true", "false", "return", "break"],
  ...["set -e", "set +e", "set -o pipefail", "set +o pipefail", "set -eu", "trap 'exit 0' EXIT"],
  ...["echo $nothing", "echo ${nothing:?}", "echo $((1/0))", "source ../exits.sh", "$(echo exit)"],
  ...["echo x | xargs probe p@ 1", "echo | xargs -r probe p@ 1", "sh -c 'probe p@ 1 &> log'", "command -v probe"],
  "{ cat <<END\n$(probe p@ 1)\nEND\n}",
);

/** A name that starts with `m` is only mentioned, and never run. */
const mention = fc.constantFrom(
  'echo "probe m@ 1"',
  "echo '$(probe m@ 1)' \\; probe m@ 1",
  "{ cat <<'TEXT'\n$(probe m@ 1)\nTEXT\n}",
  "{ # ; probe m@ 1\ntrue; }",
);

/** Lines of probes, among commands that change the folder, the options or the way through. */
export const probeLines: fc.Arbitrary<string> = linesOf(
  fc.oneof({ weight: 12, arbitrary: probeCall }, { weight: 7, arbitrary: steering }, { weight: 1, arbitrary: mention }),
);

export interface BashRun {
  line: string;
  exitCode: number;
  probes: { name: string; exitCode: number; folder: string }[];
}

const PROBE = '#!/bin/sh\necho "$1 $2 $(pwd)" >&3\nexit "$2"\n';

// Probes report on descriptor 3, so the substitution also waits for those in the background.
const DRIVER = `while IFS= read -r -d '' line; do
  printf '%s\\0' "$(bash -c "$line" 3>&1 >/dev/null 2>&1 </dev/null; echo "exit $?")"
done < "$1"`;

/** Throwaway folders for lines to run in. No generated `cd` leads out of `root`. */
export class BashSandbox {
  readonly #home = scratch();
  readonly root: string = join(this.#home, "root");
  readonly folder: string = join(this.root, "one");

  constructor() {
    for (const path of ["bin", "root/one/inner", "root/two/inner"]) {
      Deno.mkdirSync(join(this.#home, path), { recursive: true });
    }
    Deno.writeTextFileSync(join(this.#home, "bin/probe"), PROBE, { mode: 0o755 });
    Deno.writeTextFileSync(join(this.root, "exits.sh"), "exit 0\n");
  }

  /** Runs each line in a bash of its own, starting in `folder`. */
  async run(lines: string[]): Promise<BashRun[]> {
    const batch = join(this.#home, "lines");
    Deno.writeTextFileSync(batch, lines.map((line) => `${line}\0`).join(""));
    const { stdout } = await new Deno.Command("bash", {
      args: ["-c", DRIVER, "driver", batch],
      cwd: this.folder,
      clearEnv: true,
      env: { PATH: `${join(this.#home, "bin")}:${Deno.env.get("PATH")}`, HOME: this.#home, OLDPWD: this.folder },
    }).output();
    const reports = new TextDecoder().decode(stdout).split("\0").slice(0, -1);
    assert.equal(reports.length, lines.length);
    return reports.map((report, index) => ({
      line: lines[index]!,
      exitCode: Number(/^exit (\d+)$/m.exec(report)![1]),
      probes: [...report.matchAll(/^(\w+) (\d+) (.+)$/gm)]
        .map(([, name, code, folder]) => ({ name: name!, exitCode: Number(code), folder: folder! })),
    }));
  }
}
