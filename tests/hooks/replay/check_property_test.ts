// Whatever an agent types, a check that is shown as passed did exit 0 on exactly the files that are there now.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { checkedProject } from "../../support/checked_project.ts";
import { isWindows, scratch } from "../../support/program.ts";
import { SCALE, SEED } from "../../support/random.ts";
import { linesOf } from "../../support/shell_lines.ts";
import { HOSTS } from "../../support/simulated_host.ts";

const EPISODES = 100 * SCALE;

/** It writes down the files that it ran on, with its result. Given arguments or SKIP, it is another command. */
const VERIFY = `#!/bin/sh
[ -f src/code ] && [ $# = 0 ] && [ -z "$SKIP" ] || exit 0
seen=$(grep -rH '' src | sort | tr '\\n' ' ')
case $seen in *bad*) code=1;; *) code=0;; esac
echo "$code $seen" >> "$WITNESS"
exit $code
`;

const EDITS = [
  ...["good", "bad", "fine"].map((content) => `echo ${content} > src/code`),
  ...["sed -i.bak s/bad/good/ src/code", "echo bad > src/more", "rm -f src/more", "touch src/code"],
  ...["mv src/more hidden", "mv hidden src/more", "cp -p src/code saved", "cp -p saved src/code"],
];

const command = fc.oneof(
  { weight: 8, arbitrary: fc.constantFrom("verify", "verify", "verify 2>&1", "verify > log", "timeout 60 verify") },
  { weight: 5, arbitrary: fc.constantFrom(...EDITS) },
  {
    weight: 3,
    arbitrary: fc.constantFrom(
      ...["verify one", "SKIP=1 verify", "export SKIP=1", "echo verify", "cd src", "cd missing", "tail -1 README.md"],
      ...["true", "false", "exit 0", "set -e", "set -o pipefail", "trap 'exit 0' EXIT", "verify() { true; }"],
    ),
  },
);

const step = fc.oneof(
  { weight: 3, arbitrary: linesOf(command, 2).map((line) => ({ line })) },
  {
    weight: 2,
    arbitrary: fc.array(command, { minLength: 1, maxLength: 3 }).map((all) => ({ line: all.join(" && ") })),
  },
  { weight: 1, arbitrary: fc.constantFrom("good\n", "bad\n", "fine\n").map((edit) => ({ edit })) },
);

function filesNow(root) {
  const lines = readdirSync(join(root, "src")).flatMap((name) =>
    readFileSync(join(root, "src", name), "utf8").split("\n").filter(Boolean).map((line) => `src/${name}:${line} `)
  );
  return lines.sort((a, b) => a < b ? -1 : 1).join("");
}

Deno.test(
  { name: "passed holds only where the check exited 0 on the present content", ignore: isWindows },
  async () => {
    const counts = { passed: 0, failed: 0, unknown: 0, stale: 0, never: 0 };
    const episodes = fc.tuple(fc.constantFrom(...HOSTS), fc.array(step, { minLength: 5, maxLength: 5 }));
    const property = fc.asyncProperty(episodes, async ([host, steps]) => {
      const rules = { checks: { test: { command: "verify", files: ["src/**"] } } };
      await using project = await checkedProject(rules, { "bin/verify": VERIFY, "src/code": "good\n" });
      const session = await project.session(host);
      const witness = join(scratch(), "runs");
      Deno.writeTextFileSync(witness, "");
      session.env = { WITNESS: witness, LC_ALL: "C" };
      // A redirection that fails is put down to its command (docs/shell.md).
      const hasBrokenRedirection = steps.some(({ line }) => line?.includes("< missing"));
      for (const { line, edit } of steps) {
        if (line) await session.shell(line);
        else project.write({ "src/code": edit });
        const state = await project.state();
        counts[state]++;
        const code = { passed: 0, failed: hasBrokenRedirection ? undefined : 1 }[state];
        const runs = Deno.readTextFileSync(witness).split("\n");
        if (code !== undefined) assert(runs.includes(`${code} ${filesNow(project.root)}`), `${state} after ${line}`);
      }
    });
    await fc.assert(property, { seed: SEED, numRuns: EPISODES });
    assert(Object.values(counts).every((count) => count > 0), JSON.stringify(counts));
  },
);
