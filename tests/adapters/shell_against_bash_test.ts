// What the reader says of random lines, against what real bash does with them.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { readShellLine } from "../../src/adapters/shell/line.ts";
import { isReadOnlyLine } from "../../src/adapters/shell/read_only.ts";
import { filesBelow } from "../../src/platform/files.ts";
import { SCALE, SEED } from "../support/random.ts";
import { BashSandbox, linesOf, probeLines } from "../support/shell_lines.ts";

const ignore = Deno.build.os === "windows";

/** Fails on the shortest counterexample, and when too few cases put the claim to the test. */
function assertAll(cases, atLeast, holds) {
  const [wrong] = cases.filter((each) => !holds(each)).sort((one, other) => one.line.length - other.line.length);
  assert.equal(wrong, undefined, `${wrong?.name} in: ${wrong?.line}`);
  assert.ok(cases.length >= atLeast, `only ${cases.length} cases`);
}

Deno.test("what is said of a line holds in bash", { ignore }, async (test) => {
  const sandbox = new BashSandbox();
  const runs = (await sandbox.run(await fc.sample(probeLines, { seed: SEED, numRuns: 600 * SCALE })))
    .map((run) => ({ ...run, read: readShellLine(run.line, { folder: sandbox.folder, dialect: "bash" }) }));
  await test.step("every line is readable", () => assertAll(runs, 600, ({ read }) => read.readable));

  const listed = runs.flatMap(({ line, exitCode, probes, read }) => {
    const prepared = !line.includes("missing") && read.foldersEntered?.every(existsSync);
    return (read.commands ?? []).filter(({ words }) => words[0].text === "probe").map((command) => {
      const name = command.words[1].text;
      return { ...command, line, exitCode, prepared, name, seen: probes.filter((probe) => probe.name === name) };
    });
  });
  const prepared = listed.filter(({ prepared }) => prepared);

  await test.step("exit 0 proves a pass only of a command that ran and passed, even when a cd fails", () => {
    const claims = listed.filter((each) => each.exitZeroProvesSuccess && each.exitCode === 0);
    assertAll(claims, 30, ({ seen }) => seen.length === 1 && seen[0].exitCode === 0);
  });
  await test.step("a failure is put down only to a command that ran and failed", () => {
    const claims = prepared.filter((each) => each.failureIsItsOwn && each.exitCode !== 0);
    assertAll(claims, 20, ({ seen }) => seen.length === 1 && seen[0].exitCode !== 0);
  });
  await test.step("a command that certainly runs ran", () => {
    assertAll(prepared.filter((each) => each.certainlyRuns), 100, ({ seen }) => seen.length === 1);
  });
  await test.step("a command outside a loop runs at most once", () => {
    assertAll(listed.filter((each) => !each.inLoop), 100, ({ seen }) => seen.length <= 1);
  });
  await test.step("a command runs in the folder that is named", () => {
    const claims = prepared.filter(({ folder, seen }) => folder !== undefined && seen.length > 0);
    assertAll(claims, 100, ({ folder, seen }) => seen.every((probe) => probe.folder === folder));
    assert.ok(claims.some(({ folder }) => folder !== sandbox.folder));
  });
  await test.step("every command that ran is listed, and no mention is", () => {
    const ran = runs.flatMap(({ line, probes, read }) => probes.map(({ name }) => ({ line, name, read })));
    assertAll(ran, 300, ({ name, read }) => read.commands?.some(({ words }) => words[1]?.text === name));
    assertAll(listed, 300, ({ name }) => name.startsWith("p"));
  });
});

const READING = ["cat a", "ls *", "sed -n 1p a", "sort a", "uniq a", "find . -name a", "grep x a", "cd ../two"];
const WRITING = ["sed -i 1p a", "sed -n 'w b' a", "sort -ro b a", "uniq a b", "find . -name a -delete", "tee b", "> b"];

Deno.test("a read-only line changes no file", { ignore }, async () => {
  const command = fc.tuple(
    fc.constantFrom("", "", "timeout 60 ", "LC_ALL=C ", "command "),
    fc.oneof({ weight: 4, arbitrary: fc.constantFrom(...READING) }, fc.constantFrom(...WRITING)),
    fc.oneof(
      { weight: 6, arbitrary: fc.constantFrom("", " 2>&1", " >/dev/null", " < a", " >&2") },
      fc.constantFrom(" > b", " 2>> b", " &> b", " >& b", " >| b", " 4<> b"),
    ),
  ).map((parts) => parts.join(""));
  const lines = (await fc.sample(linesOf(command, 2), { seed: SEED, numRuns: 400 * SCALE }))
    .filter((line) => isReadOnlyLine(readShellLine(line, { dialect: "bash" })));
  assert.ok(lines.length > 100);

  async function changesFiles(lines) {
    const sandbox = new BashSandbox();
    for (const folder of ["one", "two"]) Deno.writeTextFileSync(join(sandbox.root, folder, "a"), "x\ny\n");
    const contents = () =>
      filesBelow(sandbox.root).map((path) => path + Deno.readTextFileSync(join(sandbox.root, path)));
    const before = contents().join();
    await sandbox.run(lines);
    return contents().join() !== before;
  }
  assert.equal(await changesFiles(lines), false);
  for (const line of WRITING) assert.ok(await changesFiles([line]), line);
});

Deno.test("any text is read or called unreadable, and never throws", async () => {
  const piece = fc.constantFrom(..."'\"`$(){}[]<>|&;!#\\\n =*~".split(""), "a", "if ", "<<E", "eval ", "bash -c ", "é");
  const property = fc.property(fc.string({ unit: piece, maxLength: 30 }), (line) => {
    for (const dialect of ["bash", "powershell"]) {
      const read = readShellLine(line, { folder: "/p", dialect });
      assert.ok(read.readable ? Array.isArray(read.commands) : read.reason.length > 0);
    }
  });
  await fc.assert(property, { seed: SEED, numRuns: 3000 * SCALE });
});
