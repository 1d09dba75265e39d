// Random respellings of a few actions, run by real bash against a program that counts its runs.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { dirname, join } from "node:path";
import { seededRandom } from "../../scripts/driver/random.ts";
import { bashTest } from "../support/check_outcomes.ts";
import { guardedProject } from "../support/guarded_project.ts";
import { scratch } from "../support/program.ts";
import { SCALE, SEED } from "../support/random.ts";

/** It logs what it was asked to do, however that was written. */
const counter = (log) =>
  `#!/bin/bash
words=()
while (($#)); do
  case $1 in
    --help | --dry-run) exit ;;
    --region | -c | --token) [ $1 = --region ] && region=$2; shift ;;
    --region=*) region=\${1#*=} ;;
    -*) ;;
    *) words+=("$1") ;;
  esac
  shift
done
[ "\${words[0]}" = up ] && echo "\${words[1]} $region $STAGE" >> '${log}'
exit 0
`;

const has = (program) => spawnSync(program, ["--version"]).status === 0;

function lineFor([app, region, stage], root, random) {
  const pick = (...all) => all[Math.floor(random() * all.length)];
  const quoted = (word) => pick(word, `'${word}'`, `"${word}"`, word.replace(/./, "\\$&"));
  const some = (...all) => all.filter(() => random() < 0.3);
  const extras = some(`--token ${pick("a", "b")}`, "-c=x");
  const isInVariable = random() < 0.2;
  const parts = [isInVariable ? "$app" : quoted(app), `--region${pick(" ", "=")}${quoted(region)}`, ...extras];
  // A word after a switch may be its value, and two calls that differ only in such a word count as the same.
  const args = [...parts.map((part) => [random(), part]).sort().map(([, part]) => part), ...some("--force", "-v")].join(
    " ",
  );
  const [folder, up] = pick(["", "."], ["cd src && ", ".."], [`cd '${root}/src/..' && `, "."]);
  const command = pick(
    `${up}/tools/ship up ${args}`,
    `bash ${up}/tools/ship --verbose up ${args}`,
    `'${root}'/tools/../tools/ship up ${args}`,
    `deno task -q up ${args}`,
    `deno task -q again ${args}`,
    ...has.make ? [`make -s -C ${up} up ARGS="${args.replace(/["'\\]/g, "")}"`] : [],
  );
  const wrapped =
    pick("", "", "timeout 20 ", "nice ", "through -- ", "slim ", ...has.flock ? [`flock ${up}/bin `] : []) + command;
  const given = pick(`STAGE=${stage} `, `env STAGE=${stage} TOKEN=${pick(1, 2)} `, `export STAGE=${stage}; `);
  return `${isInVariable ? `app=${app}; ` : ""}${folder}${given}${wrapped}${
    pick("", "", " 2>&1", " | cat", " && echo done")
  }`;
}

const MENTIONS = [
  "echo tools/ship up a",
  "cat tools/ship",
  "tools/ship status a",
  "tools/ship up a --dry-run",
  "wc -- tools/ship",
];

bashTest("no action runs twice however it is respelled, and no other action or mention is denied", async () => {
  Object.assign(has, { make: has("make"), flock: has("flock") });
  const [random, log] = [seededRandom(SEED), join(scratch(), "log")];
  Deno.writeTextFileSync(log, "");
  await using project = await guardedProject({}, {
    "packr.jsonc": { wrappers: ["slim"], once: { ship: { command: "tools/ship up" } } },
    "tools/ship": counter(log),
    "bin/through": '#!/bin/sh\nshift\nexec "$@"\n',
    "bin/slim": '#!/bin/sh\nexec "$@"\n',
    "deno.json": { tasks: { up: "./tools/ship up", again: "echo again && deno task up" } },
    Makefile: "up:\n\t@tools/ship up $(ARGS)\n",
  });
  const session = await project.session("claude-code");
  session.env = { PATH: [join(project.root, "bin"), dirname(Deno.execPath()), Deno.env.get("PATH")].join(":") };
  const done = new Set();
  for (let round = 0; round < 60 * SCALE; round++) {
    const number = Math.floor(random() * 12 * SCALE);
    const action = [`app${Math.floor(number / 4)}`, ["eu", "us"][number % 2], ["test", "live"][(number >> 1) % 2]];
    const line = lineFor(action, project.root, random);
    const { denial } = await session.shell(line);
    assert.equal(denial?.split(":")[0], done.has(action.join(" ")) ? "OPERATION_ALREADY_RAN" : undefined, line);
    done.add(action.join(" "));
    if (round % 6 === 0) assert.equal((await session.shell(MENTIONS[round / 6 % MENTIONS.length])).denial, undefined);
  }
  assert.deepEqual(Deno.readTextFileSync(log).trim().split("\n"), [...done]);
});
