import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import * as fc from "fast-check";
import type { Rules } from "../../src/config/rules.ts";
import { Refusal } from "../../src/platform/refusal.ts";
import { parseRules } from "../../src/workflows/projects/parse_rules.ts";
import { findProject, isBroken } from "../../src/workflows/projects/project.ts";
import { scratch } from "../support/program.ts";
import { SEED } from "../support/random.ts";

const SAMPLE = `{
  // What must pass
  "checks": {
    "test": { "command": "CI=1 npm test", "tests": ["tests/**"], "report": "./reports/junit.xml" },
    "prüfung": { "command": ["npm run lint", "cd web && npx eslint ."], "files": ["café/", "!*.md"], },
  },
}
`;

function read(rules: string | object): Rules {
  return parseRules("packr.jsonc", Buffer.from(typeof rules === "string" ? rules : JSON.stringify(rules)));
}

function assertRefused(rules: string | object, message: RegExp): void {
  assert.throws(() => read(rules), { code: "RULES_INVALID", message }, JSON.stringify(rules).slice(0, 200));
}

const withCheck = (check: object): object => ({ checks: { test: { command: "npm test", ...check } } });
const numbered = (count: number): string[] => Array.from({ length: count }, (_, index) => `n${index}`);

Deno.test("rules are read into steps, with comments, trailing commas and the defaults", () => {
  const { checks: [test, lint], on_stop } = read(SAMPLE);
  assert.deepEqual(test?.spellings, [[{ words: ["npm", "test"], variables: ["CI=1"], folder: "" }]]);
  assert.deepEqual([test?.report, test?.tests, on_stop], ["reports/junit.xml", ["tests/**"], "block"]);
  assert.deepEqual([lint?.name, lint?.files], ["prüfung", ["café/", "!*.md"]]);
  assert.deepEqual(lint?.spellings[1], [{ words: ["npx", "eslint", "."], variables: [], folder: "web" }]);
});

Deno.test("rules read the same however an editor saved them", () => {
  const marked = `\ufeff${SAMPLE}`;
  const saved = [
    Buffer.from(marked),
    Buffer.from(marked, "utf16le"),
    Buffer.from(marked, "utf16le").swap16(),
    Buffer.from(SAMPLE.replaceAll("\n", "\r\n")),
    Buffer.from(SAMPLE.replaceAll("\n", "\r")),
  ];
  for (const bytes of saved) assert.deepEqual(parseRules("packr.jsonc", bytes), read(SAMPLE));
});

Deno.test("bytes that are not text are refused, with their line and what to do", () => {
  const saved: [Buffer, number][] = [
    [Buffer.from(SAMPLE, "latin1"), 5],
    [Buffer.from(SAMPLE.replaceAll("\n", "\r"), "latin1"), 5],
    [Buffer.concat([Buffer.from("\ufeff// \ufffd é\r\n"), Buffer.from("// é\n{}", "latin1")]), 2],
    [Buffer.from("{}\n// é", "latin1"), 2],
    [Buffer.from("\ufeff{}\n\n// \ud800 ", "utf16le"), 3],
    [Buffer.from("{}", "utf16le"), 1],
  ];
  for (const [bytes, line] of saved) {
    const message = new RegExp(`packr\\.jsonc: .*line ${line}\\b.*save the file as UTF-8`);
    assert.throws(() => parseRules("packr.jsonc", bytes), { code: "RULES_INVALID", message });
  }
  assert.deepEqual(read(withCheck({ files: ["\ufffd"] })).checks[0]?.files, ["\ufffd"]);
});

Deno.test("a wrong key or value is an error that names it", () => {
  assertRefused("", /not JSON at line 1/);
  assertRefused('{\n"checks": {}\n"on_stop": "off"}', /not JSON at line 3/);
  assertRefused({ check: {} }, /check: unknown key/);
  assertRefused({ on_stop: false }, /on_stop: .*"block"/);
  assertRefused({ checks: { "unit tests": { command: "npm test" } } }, /checks\.unit tests: a name is/);
  assertRefused({ checks: { test: {} } }, /checks\.test\.command: must be a command/);
  assertRefused(withCheck({ file: ["src"] }), /checks\.test\.file: unknown key/);
  assertRefused(withCheck({ files: "src" }), /checks\.test\.files: .*array/);
});

Deno.test("a key that a parser would lose is an error", () => {
  assertRefused('{"checks": {"a": {"command": "x"}, "a": {"command": "y"}}}', /checks\.a: is given twice/);
  assertRefused('{"checks": {"a": {"command": "x"}}, "checks": {}}', /checks: is given twice/);
  assertRefused('{"checks": {"__proto__": {"command": "x"}}}', /__proto__/);
});

Deno.test("a command that would be taken for another, or whose exit code shows nothing, is refused", () => {
  const refused: [string | string[], RegExp][] = [
    [["cargo", "test"], /not the words of one/],
    [["bash", "-c", "npm test"], /not the words of one/],
    [".\\scripts\\check.ps1", /write \/ between folders/],
    ["scripts\test.cmd", /write \/ between folders/],
    ["npm\u00a0test", /no-break/],
    ["npm test | tail", /exit code would not show/],
    ["npm test || true", /exit code would not show/],
    ["cd .. && npm test", /inside the project/],
    [" ", /must not be blank/],
  ];
  for (const [command, reason] of refused) {
    assertRefused(withCheck({ command }), new RegExp(`checks\\.test\\.command.*${reason.source}`));
  }
  for (const command of [["./gradlew", "gradlew.bat"], ["pytest", "python -m pytest"], ["go test -run '\\w+' ./..."]]) {
    assert.deepEqual(read(withCheck({ command })).checks[0]?.commands, command);
  }
});

Deno.test("a pattern that would match nothing, or a report outside the project, is refused", () => {
  const patterns = [".", "./src", "a/../b", "C:/src", "a\\b", "src\tests", "*.{js,ts}", "*.@(js|ts)", "a, b", "!docs"];
  for (const pattern of patterns) assertRefused(withCheck({ tests: [pattern] }), /checks\.test\.tests/);
  const plain = ["*", "!docs", ".github/", "app/(shop)/**", "app/[...slug]"];
  assert.deepEqual(read(withCheck({ files: plain })).checks[0]?.files, plain);
  for (const report of ["/tmp/a.xml", "../a.xml", "~/a.xml", "$OUT/a.xml", "out\report.xml", "*/a.xml", "reports"]) {
    assertRefused(withCheck({ report }), /checks\.test\.report/);
  }
});

Deno.test("rules are taken up to their limits, and refused past them", async () => {
  const limits: [number, (count: number) => object][] = [
    [50, (count) => ({ checks: Object.fromEntries(numbered(count).map((name) => [name, { command: name }])) })],
    [20, (count) => withCheck({ command: numbered(count).map((name) => `make ${name}`) })],
    [200, (count) => withCheck({ files: numbered(count) })],
    [1000, (count) => withCheck({ command: "x".repeat(count) })],
  ];
  for (const [limit, rulesOf] of limits) {
    assert(read(rulesOf(limit)).checks.length > 0);
    assertRefused(rulesOf(limit + 1), new RegExp(`checks.*${limit}`));
  }
  assertRefused("[".repeat(100_000), /packr\.jsonc/);

  const root = scratch();
  Deno.writeTextFileSync(join(root, "packr.jsonc"), SAMPLE.padEnd(262_145));
  const project = await findProject(root, root);
  assert(project && isBroken(project));
  assert.match(project.fault.message, /262,?144/);
});

Deno.test("any value in a check is read or refused by its key, and never crashes", () => {
  const key = fc.constantFrom("command", "files", "tests", "report");
  const value = fc.oneof(fc.jsonValue(), fc.string(), fc.array(fc.string()));
  fc.assert(
    fc.property(key, value, (key, value) => {
      try {
        assert.equal(read(withCheck({ [key]: value })).checks.length, 1);
      } catch (error) {
        assert(error instanceof Refusal && error.message.includes(`checks.test.${key}`), error as Error);
      }
    }),
    { seed: SEED },
  );
});

Deno.test("a choice is read in any letter case, and a wrapper into its words", () => {
  const rules = read({
    on_stop: "Claims",
    wrappers: ["slim", "rtk test"],
    once: { a: { command: "x", per: "FILES" } },
  });
  assert.deepEqual([rules.on_stop, rules.once[0]?.per, rules.wrappers], ["claims", "files", [["slim"], [
    "rtk",
    "test",
  ]]]);
  assertRefused({ wrappers: ["slim | tail"] }, /wrappers: must be the leading words/);
  assertRefused({ wrappers: ["slim", "--quiet"] }, /wrappers: .*not the words of one/);
});
