// The turn that is measured: 12 reads, 12 shell lines and 6 edits, in a small project that has one check.
import assert from "node:assert/strict";
import { writeFiles } from "../../support/simulated_host.ts";
import type { Host, Turn } from "../rig/host.ts";
import type { Step } from "../rig/steps.ts";

const PARTS = ["cart", "prices", "orders"];
const CHECK = "sh test.sh";

const FILES = Object.fromEntries([
  ["packr.jsonc", { checks: { test: { command: CHECK } } }],
  ["test.sh", "grep -c 'ready = true' src/*.js\n"],
  ...PARTS.flatMap((part) => [
    [`docs/${part}.md`, `# About ${part}\n`],
    [`tests/${part}.js`, `import "../src/${part}.js";\n`],
    [`src/${part}_data.js`, `export const ${part} = [];\n`],
    [`src/${part}.js`, `export const name = "${part}";\nexport const ready = false;\nexport const limit = 1;\n`],
  ]),
]);

/** The commands take next to no time, so that what is left is the host and our hooks. */
function workOn(part: string): Step[] {
  const source = `src/${part}.js`;
  return [
    { shell: `grep -rn ${part} src tests` },
    { read: `docs/${part}.md` },
    { read: `tests/${part}.js` },
    { shell: `ls -l src | grep ${part}` },
    { read: `src/${part}_data.js` },
    { read: source },
    { edit: source, from: "export const ready = false;", to: "export const ready = true;" },
    { edit: source, from: "export const limit = 1;", to: "export const limit = 2;" },
    { shell: `sh -n test.sh && wc -l ${source}` },
    { shell: CHECK },
  ];
}

export const STEPS: Step[] = PARTS.flatMap(workOn);

/** Plays the turn as a new session, on the project as it first was. */
export async function playTurn(host: Host): Promise<Turn> {
  writeFiles(host.project, FILES);
  const turn = await host.run(STEPS);
  // A host that refused the calls would be quick for the wrong reason.
  assert.match(turn.resultOf(STEPS.at(-1) as Step), /cart\.js:1[^]*orders\.js:1[^]*prices\.js:1/);
  return turn;
}
