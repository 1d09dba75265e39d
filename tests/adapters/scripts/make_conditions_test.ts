// Random nests of conditions in a recipe, beside real Make.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fc from "fast-check";
import { readMakefile } from "../../../src/adapters/scripts/recipes.ts";
import { samples } from "../../support/fuzzing.ts";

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
  ignore: spawnSync("make", ["--version"]).status !== 0,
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
