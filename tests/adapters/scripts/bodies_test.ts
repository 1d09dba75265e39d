// A script's line must print what its own runner prints, and fail when that fails. A runner that is missing is skipped.
import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { writePrivate } from "../../../scripts/driver/site.ts";
import { codeIn } from "../../../src/adapters/proposals/stated.ts";
import { bodyOf } from "../../../src/adapters/scripts/bodies.ts";
import { scriptCallIn } from "../../../src/adapters/scripts/calls.ts";
import { readJustfile, readMakefile } from "../../../src/adapters/scripts/recipes.ts";
import { scratch } from "../../support/program.ts";
import { SEED } from "../../support/random.ts";

const scripts = (all) => JSON.stringify({ scripts: all });

const RUNNERS = {
  npm: ["package.json", ["npm -s test -- x", scripts({ pretest: "echo a", test: "echo b", posttest: "false" })]],
  make: [
    "Makefile",
    ["make -s test", "A = a\nA += b\ntest: first\n\t@echo $(A) \\\n\t c\n\t-false\nfirst:\n\techo $$0 >/dev/null\n"],
    ["make -s", "A := a\nB := $(A)\nA := b\ntest:\n\techo $(B)\n\tfalse\n\techo c\n"],
    ["make -s test", "test:\n\techo a\ndefine OTHER\n\techo b\nendef\n"],
  ],
  just: [
    "justfile",
    ["just test x", 'a := "a"\nfirst:\n  echo {{ a }}\n[group("g")]\ntest *args: first\n  -false\n  @echo {{args}}\n'],
    ["just t", 'alias t := test\ntest url="a:b":\n  echo {{url}}\n  false\n  echo c\n'],
  ],
  mise: [
    "mise.toml",
    ["mise run test x", '[tasks]\na = "echo a"\n[tasks.test]\nenv = { B = "b" }\nrun = ["echo $B", "echo c"]\n'],
    ["mise run test", '[tasks.test]\nrun = """\necho a\nfalse\necho b\n"""\n'],
  ],
};

function run(line, cwd) {
  const env = { PATH: Deno.env.get("PATH"), HOME: scratch(), MISE_TRUSTED_CONFIG_PATHS: cwd, MISE_OFFLINE: "1" };
  const quiet = { MISE_DISABLE_UPDATE_WARNING: "1", npm_config_update_notifier: "false" };
  const { success, stdout } = new Deno.Command("bash", {
    args: ["-c", line],
    cwd,
    env: { ...env, ...quiet },
    clearEnv: true,
  })
    .outputSync();
  return { success, printed: new TextDecoder().decode(stdout) };
}

function lineOf(command, file, text) {
  const root = scratch();
  writePrivate(join(root, file), text);
  return { root, line: bodyOf(scriptCallIn(command.split(" ")), root).line };
}

for (const [program, [file, ...cases]] of Object.entries(RUNNERS)) {
  const ignore = Deno.build.os === "windows" || !run(`command -v ${program}`, scratch()).success;
  Deno.test({ name: `a script's line does what ${program} does`, ignore }, () => {
    for (const [command, text] of cases) {
      const { root, line } = lineOf(command, file, text);
      assert.deepEqual(run(`MAKEFLAGS=s; export MAKEFLAGS; ${line}`, root), run(command, root), text);
    }
  });
}

Deno.test("a script that is more than its lines show has no line, or an unknown word", () => {
  const cases = [
    ["make test", "Makefile", "test:\n\ta\ntest:\n\tb\n"],
    ["make test", "Makefile", "test: ONLY = unit\ntest:\n\tpytest $(ONLY)\n"],
    ["make test", "Makefile", "include more.mk\ntest:\n\tpytest $(ONLY)\n"],
    ["just test", "justfile", '[working-directory: "web"]\ntest:\n  jest\n'],
    ["mise run test", "mise.toml", '[tasks.test]\nrun = ["a", { task = "b" }]'],
  ];
  for (const [command, file, text] of cases) {
    assert.match(lineOf(command, file, text).line ?? "$UNKNOWN", /\$UNKNOWN/, text);
  }
});

Deno.test("any text is read, and variables that name each other stay bounded", () => {
  const pieces = fc.constantFrom(...'a|test|:|=|:=| |\t|\n|$(|)|$(a)|{{|}}|\\|define a|endef|[|"|`|```|#'.split("|"));
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 60, size: "max" }), (parts) => {
      const text = parts.join("");
      for (const { byName } of [readMakefile(text), readJustfile(text, "")]) assert(!byName.has(""));
      for (const code of codeIn(text)) assert(text.includes(code));
    }),
    { seed: SEED },
  );
  const { lines } = readMakefile(`A = ${"$(A)".repeat(50)}\ntest:\n\t$(A)\n`).byName.get("test");
  assert(lines[0].length < 10_000_000);
});
