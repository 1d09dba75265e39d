// Limits that keep a reader from crashing or taking minutes. tests/soak/parsers looks for more such inputs.
import assert from "node:assert/strict";
import { readShellLine } from "../../src/adapters/shell/line.ts";
import { reads } from "./manifests/reading.ts";

const reasonFor = (line) => readShellLine(line, { folder: undefined, dialect: "bash" }).reason;

Deno.test("process substitutions count toward the limit on substitutions", () => {
  assert.match(reasonFor(`cat ${"<(".repeat(2001)}`), /more than 2000 times/);
});

Deno.test("a long text may stand in two substitutions, but not in three", () => {
  const nested = (depth) => `${"echo $(".repeat(depth)}echo '${"a".repeat(800_000)}'${")".repeat(depth)}`;
  assert.equal(reasonFor(nested(2)), undefined);
  assert.match(reasonFor(nested(3)), /too long for how deeply/);
});

reads("a .gitignore with a rule that is too long to compile is a warning, and a long comment is none", {
  ".gitignore": "*a".repeat(8000),
  "sub/.gitignore": `# ${"a".repeat(8000)}`,
}, { warnings: [".gitignore: It could not be read (RangeError)"] });

reads("a key that a YAML manifest repeats is reported with its line", {
  "compose.yaml": "services:\n  web: { image: a }\n  web: { image: b }\n",
}, { warnings: ["compose.yaml: It could not be parsed at line 3"] });

reads("a pattern of members that is too large is a warning, and the others still count", {
  "package.json": { workspaces: ["*".repeat(70_000), "{a,b}".repeat(40), "lib*"] },
  "lib/package.json": { name: "lib" },
}, {
  edges: [". lib member"],
  warnings: ["package.json: Not resolved: a pattern of members that is too large"],
});
