// However a check's line is respelled it stays the check, and no respelling hides a change that runs less.
import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { readShellLine } from "../../../src/adapters/shell/line.ts";
import { checksInLine } from "../../../src/domain/checks/lines.ts";
import { samples } from "../../support/fuzzing.ts";
import { scratch } from "../../support/program.ts";
import { writeFiles } from "../../support/simulated_host.ts";

const FILES = [
  "tests/test_a.py",
  "tests/unit/test_b.py",
  "src/a.test.ts",
  "src/b.test.ts",
  "a/a_test.go",
  "b/b_test.go",
];

/** The first of `starts` is the check. */
const RUNNERS = [{
  starts: ["pytest", "python3 -m pytest", "uv run --frozen pytest", ".venv/bin/pytest"],
  same: ["-q", "-xvs", "--tb=short", "--tb line", "--maxfail 1", "-n auto", "--cov=app", "--color=no", "-ra"],
  less: ["-k adds", "-xk adds", "-mslow", "tests/unit", "--lf", "--co", "--ignore tests/unit", "--no-cov", "$MORE"],
}, {
  starts: ["npm test", "npm run test --", "pnpm test", "npx jest", "yarn jest", "node_modules/.bin/jest"],
  same: ["--ci", "--verbose", "-i", "--bail 1", "--watchAll=false", "--maxWorkers 2", "--coverage"],
  less: ["-t adds", "src/a.test.ts", "-u", "--listTests", "--shard=1/2", "--passWithNoTests", "--no-coverage"],
}, {
  starts: ["go test ./...", "/usr/local/go/bin/go test ./...", "gotestsum -- ./..."],
  same: ["-v", "-count=1", "-count 1", "-timeout 5m", "-race", "-failfast", "-cover"],
  less: ["-run TestA", "-short", "-count=0", "-skip=TestB", "-list .", "-c", "-exec true"],
}, {
  starts: ["cargo test", "cargo t", "cargo -q test"],
  same: ["-q", "--locked", "-j4", "--jobs 2", "--no-fail-fast", "--color never", "--workspace"],
  less: ["adds", "7", "--lib", "-p core", "-pcore", "--no-run", "--doc", "--no-default-features"],
}];

/** `@` stands for the command. */
const KEEPS_CODE = ["@", "CI=1 @", "time @ 2>&1", "timeout 60 @", "cd . && @", "(@)", "set -o pipefail; @ | tail"];
const LOSES_CODE = ["@ | tail", "@ || true", "@; echo done", "! @", "@ &", "true || @", "echo @", "SKIP=1 @", "slim @"];

const root = scratch();
writeFiles(root, { "package.json": { scripts: { test: "jest" } } });

function provesCheck(command, line) {
  const project = { root, rules: { checks: [{ name: "test", commands: [command] }], wrappers: [] } };
  const read = readShellLine(line, { folder: root, dialect: "bash" });
  const { plans } = checksInLine(project, read, line, () => ({
    realPath: (path) => path,
    isFolder: () => true,
    isOwnFolder: () => true,
    testFiles: (names) => FILES.filter((path) => names.test(path)).map((path) => join(root, path)),
    requiresCoverage: () => true,
  }));
  return plans.some(({ scope, zeroIsItsOwn, isBackground }) => scope === "whole" && zeroIsItsOwn && !isBackground);
}

Deno.test("exit 0 proves a check in every respelling, and in none that runs less or loses the code", async () => {
  for (const { starts, same, less } of RUNNERS) {
    const cases = fc.record({
      start: fc.constantFrom(...starts.map((start) => start.replace("npm test", "npm test --"))),
      options: fc.shuffledSubarray(same, { maxLength: 4 }),
      change: fc.constantFrom(...less),
      place: fc.nat(4),
      keeping: fc.constantFrom(...KEEPS_CODE),
      losing: fc.constantFrom(...LOSES_CODE),
    });
    for (const { start, options, change, place, keeping, losing } of await samples(cases, 100)) {
      const expect = (frame, words, isProof) => {
        const line = frame.replace("@", () => [start, ...words].join(" "));
        assert.equal(provesCheck(starts[0], line), isProof, line);
      };
      expect(keeping, options, true);
      expect(keeping, options.toSpliced(place, 0, change), false);
      expect(losing, options, false);
    }
  }
});
