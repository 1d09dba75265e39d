// Conditions in a recipe, beside real Make.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fc from "fast-check";
import { readMakefile } from "../../../src/adapters/scripts/recipes.ts";
import { samples } from "../../support/fuzzing.ts";

const lacksMake = spawnSync("make", ["--version"]).status !== 0;
const NAMES = ["ONE", "TWO"];
const value = fc.constantFrom("", "a", "b");
const condition = fc.tuple(fc.constantFrom("if", "ifn"), fc.constantFrom(...NAMES), value).chain(([word, name, text]) =>
  fc.constantFrom(`${word}def ${name}`, `${word}eq ($(${name}), ${text})`, `${word}eq "\${${name}}" '${text}' # why`)
);

function block(depth) {
  const step = fc.constant(["\t@echo STEP"]);
  if (depth === 0) return step;
  const branch = fc.tuple(condition, block(depth - 1));
  return fc.tuple(fc.array(branch, { minLength: 1, maxLength: 3 }), fc.option(block(depth - 1)), step).map((
    [branches, otherwise, last],
  ) => [
    ...branches.flatMap(([test, lines], place) => [`${place > 0 ? "else" : ""} ${test}`, ...lines]),
    ...otherwise ? ["else", ...otherwise] : [],
    "endif",
    ...last,
  ]);
}

Deno.test({
  name: "a recipe may run all that Make runs of it, and no more once its variables are known",
  ignore: lacksMake,
  async fn() {
    for (const [lines, ...texts] of await samples(fc.tuple(block(2), value, value), 60)) {
      const input = `it:\n${lines.map((line, place) => line.replace("STEP", `${place}`)).join("\n")}\n`;
      const given = Object.fromEntries(NAMES.map((name, place) => [name, texts[place]]));
      const args = Object.entries(given).map((pair) => pair.join("="));
      const ran = spawnSync("make", ["-nf", "-", ...args], { input, encoding: "utf8" }).stdout.match(/^echo \d+/gm);
      const possible = (values) => readMakefile(input, values).byName.get("it").possibleLines;
      assert.deepEqual(possible({ variables: given, given }), ran, `${args}\n${input}`);
      assert(ran.every((line) => possible({ variables: { ONE: given.ONE } }).includes(line)), `${args}\n${input}`);
    }
  },
});

const makefileOf = (assignments, condition) =>
  [...assignments, "ship:", condition, "\t@echo then", "else", "\t@echo otherwise", "endif", ""].join("\n");
const possibleIn = (makefile, values = {}) => readMakefile(makefile, values).byName.get("ship").possibleLines;

Deno.test("a condition is decided by what the Makefile and the line set, and left open by the environment", () => {
  const [TAKEN, OPEN] = [["echo then"], ["echo then", "echo otherwise"]];
  for (
    const [assignments, expected, values] of [
      [["TO = prod"], TAKEN],
      [["BASE = prod", "TO := $(BASE)"], TAKEN],
      [["TO =", "TO += prod"], TAKEN],
      [["TO = $(STAGE)"], TAKEN, { variables: { STAGE: "prod" } }],
      [["TO = $(STAGE)"], OPEN],
      [["TO := ${STAGE}", "STAGE = test"], OPEN],
      [["TO += prod"], OPEN],
      [["TO = prod", "include .env"], OPEN],
      [["-include .env", "TO ?= test"], OPEN],
      [["include .env", "TO = test"], TAKEN, { variables: { TO: "prod" }, given: { TO: "prod" } }],
      [["override TO = prod"], TAKEN, { variables: { TO: "test" }, given: { TO: "test" } }],
    ]
  ) {
    assert.deepEqual(possibleIn(makefileOf(assignments, "ifeq ($(TO),prod)"), values), expected, assignments.join());
  }
});

Deno.test({
  name: "no line that Make runs is ruled out, however its variables derive from each other and the environment",
  ignore: lacksMake,
  async fn() {
    const name = fc.constantFrom(...NAMES);
    const text = fc.constantFrom("", "a", "b", "$(ONE)", "${TWO}");
    const assignment = fc.tuple(name, fc.constantFrom("=", ":=", "+="), text).map((parts) => parts.join(" "));
    const cases = fc.tuple(fc.array(assignment, { maxLength: 5 }), condition, fc.dictionary(name, value));
    for (const [assignments, test, env] of await samples(cases, 200)) {
      const input = makefileOf(assignments, test);
      const options = { input, encoding: "utf8", env: { PATH: Deno.env.get("PATH"), ...env } };
      const { stdout, stderr } = spawnSync("make", ["-nf", "-"], options);
      assert(possibleIn(input).includes(stdout.trim()) || stderr.includes("references itself"), input + stdout);
    }
  },
});
