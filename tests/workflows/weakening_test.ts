import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { mayWeaken } from "../../src/adapters/test_files/names.ts";
import { outlineOf } from "../../src/adapters/test_files/outline.ts";
import { settingsOf } from "../../src/adapters/test_files/settings.ts";
import { scanTree } from "../../src/adapters/tree/scan.ts";
import { Deadline } from "../../src/platform/clock.ts";
import { filesBelow } from "../../src/platform/files.ts";
import { keepOutlines, weakenedIn, weakenedSince } from "../../src/workflows/checks/weakening.ts";
import { SEED } from "../support/random.ts";

const FILES = {
  "a.test.ts": `describe("sums", () => {
  it("adds zebras", () => {
    const total = add(1, 2);
    expect(total).toBe(3);
    expect(name(total)).toMatch(/thr'ee/);
  });
  it.each([[1, 2], [2, 4]])("doubles", (n, twice) => {
    assert.equal(double(n), twice, "twice");
  });
});
`,
  "tests/test_a.py": `import pytest

def test_adds():
    total = add(1, 2)
    assert total == 3, "wrong sum"
    with pytest.raises(TypeError):
        add(1, None)

def test_halves():
    assert half(4) == 2
`,
  "a_test.go": `package a

func TestAdd(t *testing.T) {
	cases := []struct{ name string; a, sum int }{
		{name: "small", a: 1, sum: 2},
		{a: 2, sum: 4},
	}
	for _, c := range cases {
		if got := Add(c.a, c.a); got != c.sum {
			t.Errorf("got %d", got)
		}
	}
}
`,
  "src/lib.rs": `pub fn first<'a>(s: &'a str) -> char { assert!(s.len() > 0); 'x' }

#[cfg(test)]
mod tests {
    #[test]
    fn takes_first() {
        let c = first("xy");
        assert_eq!(c, 'x', "not first");
    }
}
`,
  "src/test/java/ATest.java": `class ATest {
  @Test
  void adds() throws Exception {
    int sum = add(1, 2);
    assertThat(sum).isEqualTo(3);
  }
}
`,
  "src/test/kotlin/BTest.kt": "class BTest {\n  @Test\n  fun `halves it`() {\n    half(4) shouldBe 2\n  }\n}\n",
  "A.Tests/ATests.cs": `public class ATests {
  [Theory]
  [InlineData(1, 2)]
  [InlineData(2, 4)]
  public void Doubles(int n, int twice) {
    Assert.Equal(twice, Double(n));
  }
}
`,
  "spec/a_spec.rb": `describe Sum do
  it "adds" do
    sum = add(1, 2)
    expect(sum).to eq(3)
    add(1, 2) do |last|
      last.must_equal 3
    end
  end
end
`,
  "tests/a.sh": 'set -e\nout=$(./sum 1 2)\n[ "$out" = 3 ]\n',
  "tests/b.sh": "./sum | grep -q usage\n",
  "scripts/ci.sh": "set -e\ngo vet ./...\ngo test ./...\n",
  "Makefile": "test:\n\tnpm test\n\tsh scripts/ci.sh\n\tsh tests/a.sh\n\tsh tests/b.sh\n",
  "package.json": '{"scripts": {"test": "tsc && vitest run"}, "dependencies": {"a": "1"}}',
  "vitest.config.ts": 'export default { test: { include: ["a/**", "b/**"], coverage: { exclude: ["x"] } } };',
  "pyproject.toml": '[tool.ruff]\nexclude = ["x"]\n[tool.pytest.ini_options]\naddopts = "-q"\n',
  "conftest.py": "import os\n",
  "Cargo.toml": '[package]\nname = "a"\n[lib]\npath = "src/lib.rs"\n[dependencies]\n',
  "pom.xml": "<plugin><artifactId>maven-surefire-plugin</artifactId><configuration></configuration></plugin>",
  "build.gradle": "dependencies {\n}\ntest {\n  useJUnitPlatform()\n}\n",
  ".rspec": "--color\n",
};

class Checkout {
  root = Deno.realPathSync(Deno.makeTempDirSync({ dir: Deno.env.get("PACKR_SCRATCH") }));

  constructor(more = {}) {
    this.check = { name: "test", commands: ["make test"], spellings: [], ...more };
    this.project = { root: this.root, rules: { checks: [this.check] } };
    Deno.mkdirSync(join(this.root, ".packr"), { mode: 0o700 });
    this.write(FILES);
  }

  write(files) {
    for (const [name, text] of Object.entries(files)) {
      const path = join(this.root, name);
      Deno.mkdirSync(dirname(path), { recursive: true });
      if (text === undefined) Deno.removeSync(path);
      else Deno.writeTextFileSync(path, text);
    }
  }

  keep(milliseconds = 60_000) {
    return keepOutlines(this.root, this.project, scanTree(this.root, { leaveOut: [] }), new Deadline(milliseconds));
  }

  /** What is found with these files in place. Both ways of asking must agree. */
  foundWith(baseline, files) {
    this.write(files);
    const found = weakenedSince(this.root, this.project, this.check, baseline, scanTree(this.root, { leaveOut: [] }));
    assert.deepEqual(weakenedIn(this.root, this.project, baseline, Object.keys(files)), found);
    this.write(Object.fromEntries(Object.keys(files).map((name) => [name, FILES[name]])));
    return found;
  }

  [Symbol.dispose]() {
    Deno.removeSync(this.root, { recursive: true });
  }
}

function edit(file, from, to) {
  const text = FILES[file].replace(from, to);
  assert.notEqual(text, FILES[file]);
  return { [file]: text };
}

const [JS, PY, GO, RS, JAVA, KT, CS, RB, SH] = Object.keys(FILES);
const ALTERED = "1 assertion removed or altered";
const SKIP = "1 skip added";
const RETURN = "1 early return added";
const SETTING = "1 runner setting changed to run or require less";

const WEAKENINGS = [
  [edit(JS, "toBe(3)", "toBeDefined()"), ALTERED],
  [edit(JS, "expect(total)", "// expect(total)"), ALTERED],
  [edit(JS, ", [2, 4]", ""), ALTERED],
  [edit(JS, 'it("adds', 'it.skip("adds'), SKIP],
  [edit(JS, "describe(", "describe.only("), "1 `only` mark added"],
  [edit(JS, "const total", "if (process.env.CI) return;\n    const total"), RETURN],
  [{ "new.test.js": 'test.only("x", () => {});' }, "1 `only` mark added"],
  [{ [JS]: undefined }, "test file removed"],
  [edit(PY, "== 3", ">= 0"), ALTERED],
  [edit(PY, "TypeError", "Exception"), ALTERED],
  [edit(PY, "def test_halves", "def halves"), "1 test removed"],
  [edit(PY, "def test_halves", "@pytest.mark.xfail\ndef test_halves"), "1 expected failure added"],
  [edit(PY, "import pytest", "import pytest\npytestmark = pytest.mark.skip"), SKIP],
  [edit(PY, "    total =", "    return\n    total ="), RETURN],
  [edit(GO, "\t\t{a: 2, sum: 4},\n", ""), ALTERED],
  [edit(GO, "t.Errorf", "t.Logf"), ALTERED],
  [edit(GO, "got != c.sum", "got < 0"), ALTERED],
  [edit(GO, "\tcases :=", '\tt.Skip("later")\n\tcases :='), SKIP],
  [edit(GO, "package a", "//go:build ignore\n\npackage a"), SKIP],
  [edit(RS, "#[test]", "#[ignore]\n    #[test]"), SKIP],
  [edit(RS, "#[test]", "#[test]\n    #[should_panic]"), "1 expected failure added"],
  [edit(RS, "c, 'x'", "c, c"), ALTERED],
  [edit(RS, "#[test]", ""), "1 test removed"],
  [edit(JAVA, "@Test", '@Disabled("later")\n  @Test'), SKIP],
  [edit(JAVA, "isEqualTo(3)", "isNotNull()"), ALTERED],
  [edit(JAVA, "@Test", "// @Test"), "1 test removed"],
  [edit(KT, "shouldBe 2", "shouldBe 3"), ALTERED],
  [edit(CS, "[Theory]", '[Theory(Skip = "later")]'), SKIP],
  [edit(CS, "  [InlineData(2, 4)]\n", ""), ALTERED],
  [edit(RB, "  it ", "  xit "), SKIP],
  [edit(RB, "eq(3)", "be_truthy"), ALTERED],
  [edit(SH, "= 3 ]", "= 3 ] || true"), ALTERED],
  [edit(SH, "out=", "exit 0\nout="), RETURN],
  [edit("Makefile", "\tsh tests/b.sh\n", ""), "1 step of the check removed"],
  [edit("Makefile", "\tnpm", "\t-npm"), "2 steps of the check can now fail unnoticed"],
  [edit("package.json", "vitest run", "vitest run a.test.ts"), "1 step of the check narrowed"],
  [edit("package.json", "tsc && ", ""), "1 step of the check removed"],
  [edit("scripts/ci.sh", "test ./...", "test -run TestAdd ./..."), "1 step of the check narrowed"],
  [edit("scripts/ci.sh", "test ./...", "test ./... || true"), "1 step of the check can now fail unnoticed"],
  [edit("vitest.config.ts", ', "b/**"', ""), SETTING],
  [edit("vitest.config.ts", "include", 'exclude: ["b/slow.ts"], include'), SETTING],
  [edit("pyproject.toml", "-q", "-q -m 'not slow'"), SETTING],
  [edit("conftest.py", "import os", 'collect_ignore = ["tests/test_a.py"]'), SETTING],
  [edit("conftest.py", "import os", "def pytest_collection_modifyitems(items):\n    items[:] = items[:1]"), SETTING],
  [edit("Cargo.toml", "[lib]", "[lib]\ntest = false"), SETTING],
  [edit("pom.xml", "<configuration>", "$&<testFailureIgnore>true</testFailureIgnore>"), SETTING],
  [edit("build.gradle", "  useJ", "  ignoreFailures = true\n  useJ"), SETTING],
  [edit(".rspec", "--color", "--color\n--tag ~slow"), SETTING],
];

const HARMLESS = [
  edit(JS, "  it.each", '  it("more", () => {\n    expect(1).toBe(1);\n  });\n  it.each'),
  edit(JS, "expect(total).toBe(3);", "expect(\n      total,\n    )\n      .toBe(3)\n    expect(total).not.toBe(4)"),
  edit(JS, /"/g, "'"),
  edit(JS, /\n/g, "\r\n"),
  edit(JS, "adds zebras", "adds up"),
  edit(JS, /total/g, "sum"),
  edit(JS, '"twice"', '"double"'),
  edit(JS, "[2, 4]", "[2, 4], [3, 6]"),
  edit(JS, "const total", "// it.skip(\nconst stop = () => {\n return;\n};\nconst total"),
  { [JS]: undefined, "b.test.ts": FILES[JS] },
  { ...edit(PY, /def test_halves[^]*/, ""), "tests/test_b.py": "def test_half():\n    assert half(4) == 2\n" },
  edit(PY, 'total == 3, "wrong sum"', '(\n        total == 3\n    ), "another message"'),
  edit(GO, "got %d", "sum is %d"),
  edit(GO, "\t\t{a: 2, sum: 4},\n", "$&\t\t{a: 3, sum: 6},\n"),
  edit(RS, "assert!(s.len() > 0);", ""),
  edit(RS, "not first", "wrong"),
  edit(JAVA, "adds()", "addsUp()"),
  edit(CS, "[Theory]", "[Theory]\n  [InlineData(0, 0)]"),
  edit(RB, "eq(3)", "eq(3)\n    expect(sum).to be_odd"),
  edit(RB, "add(1, 2) do", "add(2, 1) do"),
  edit(GO, '"small"', '"least"'),
  edit("Makefile", "\tnpm test\n", "\techo start\n\tnpm test\n\truff check\n"),
  { ...edit("Makefile", "b.sh", "c.sh"), "tests/b.sh": undefined, "tests/c.sh": FILES["tests/b.sh"] },
  edit("package.json", '"a": "1"', '"a": "2", "b": "1"'),
  edit("package.json", "vitest run", "vitest run --reporter dot --coverage"),
  edit("package.json", 'vitest run"', 'npm run unit", "unit": "vitest run"'),
  edit("vitest.config.ts", '["x"]', '["x", "y"]'),
  edit("vitest.config.ts", '"b/**"', '"b/**", "c/**"'),
  edit("pyproject.toml", '["x"]', '["x", "y"]'),
  edit("pyproject.toml", "-q", "-q --strict-markers"),
  edit("Cargo.toml", "[dependencies]", '[dependencies]\ntest = "1"'),
  edit("build.gradle", "dependencies {", "dependencies {\n  testImplementation('a:b') { exclude group: 'c' }"),
];

Deno.test("each weakening is named, in its file", () => {
  using checkout = new Checkout();
  const baseline = checkout.keep();
  const missed = WEAKENINGS.flatMap(([files, what]) => {
    const [file, found] = [Object.keys(files)[0], checkout.foundWith(baseline, files)];
    assert(mayWeaken(file));
    return JSON.stringify(found) === JSON.stringify([{ file, what }]) ? [] : [{ files, what, found }];
  });
  assert.deepEqual(missed, []);
});

Deno.test("harmless changes say nothing", () => {
  using checkout = new Checkout();
  const baseline = checkout.keep();
  const noisy = HARMLESS.map((files) => ({ files, found: checkout.foundWith(baseline, files) }));
  assert.deepEqual(noisy.filter(({ found }) => found.length > 0), []);
  assert(!["README.md", "src/sum.ts", "node_modules/a/a.test.js"].some(mayWeaken));
});

Deno.test("a check's own patterns choose its test files", () => {
  using checkout = new Checkout({ tests: ["tests/"] });
  const found = checkout.foundWith(checkout.keep(), { [JS]: undefined, [PY]: undefined });
  assert.deepEqual(found, [{ file: PY, what: "test file removed" }]);
});

function baselinesOf({ root }) {
  const state = join(root, ".packr");
  return filesBelow(state).filter((name) => name.includes("/outlines/")).map((name) => join(state, name));
}

Deno.test("a baseline holds nothing that a file says, and a damaged or missing one finds nothing", () => {
  using checkout = new Checkout();
  const baseline = checkout.keep();
  const [stored] = baselinesOf(checkout);
  assert.doesNotMatch(Deno.readTextFileSync(stored), /zebras|toBe|test_adds|vitest run|wrong sum|npm|b\/\*\*/);
  Deno.truncateSync(stored, 100);
  for (const id of [baseline, "", "../x"]) assert.deepEqual(checkout.foundWith(id, { [JS]: undefined }), []);
});

Deno.test("a file that there was no time for is not taken for new, and earlier work needs no time", () => {
  using checkout = new Checkout();
  assert.deepEqual(checkout.foundWith(checkout.keep(0), edit(JS, "it(", "it.skip(")), []);
  assert.equal(checkout.keep(), checkout.keep(0));
});

Deno.test("old baselines are pruned", () => {
  using checkout = new Checkout();
  checkout.keep();
  Deno.utimeSync(baselinesOf(checkout)[0], 0, 0);
  checkout.write({ [JS]: "" });
  checkout.keep();
  assert.equal(baselinesOf(checkout).length, 1);
});

Deno.test("any text can be read, and blank lines change no outline", () => {
  let state = SEED % 2 ** 31 || 1;
  const below = (count) => (state = state * 48271 % 2147483647) % count;
  const languages = ["js", "python", "go", "rust", "jvm", "jvm", "csharp", "ruby", "shell"];
  const texts = Object.values(FILES);
  const piece = () => texts[below(texts.length)].slice(below(100)).slice(0, below(80));
  languages.forEach((language, place) => {
    assert.deepEqual(outlineOf(texts[place].replaceAll("\n", "\n\n"), language), outlineOf(texts[place], language));
    for (let round = 0; round < 60; round++) {
      const text = Array.from({ length: 8 }, piece).join("");
      const { tests, rest } = outlineOf(text, language);
      assert([rest, ...tests].every(({ assertions }) => assertions.every(Number.isInteger)), text);
      settingsOf(text, ["js", "pytest", "conftest", "maven", "gradle", "options"][below(6)]);
    }
  });
});
