import assert from "node:assert/strict";
import { join } from "node:path";
import { runToEnd } from "../../scripts/driver/command.ts";
import { writePrivate } from "../../scripts/driver/site.ts";
import { Project } from "../../src/adapters/proposals/project.ts";
import { proposeChecks } from "../../src/adapters/proposals/propose.ts";
import { rulesText } from "../../src/adapters/proposals/rules_text.ts";
import { parseJsonc } from "../../src/platform/jsonc.ts";
import { assertRefused, cli, cliJson, launch, scratch } from "../support/program.ts";

function project(files) {
  const root = scratch();
  for (const [path, content] of Object.entries(files)) {
    writePrivate(join(root, path), typeof content === "string" ? content : JSON.stringify(content));
  }
  return root;
}

const parsed = (text) => parseJsonc(new TextEncoder().encode(text));
const rulesIn = (root) => parsed(Deno.readTextFileSync(join(root, "packr.jsonc")));
const checksFor = (files) => parsed(rulesText(proposeChecks(new Project(project(files))))).checks;
const node = (scripts, more = {}) => ({ "package.json": { scripts }, ...more });

Deno.test("check init writes the project's checks once, and never overwrites", async () => {
  const root = project(node({ test: "node --test", lint: "eslint --fix ." }, { "test/a.js": "" }));
  const { checks, commented } = await cliJson("check", "init", root);
  assert.deepEqual([checks, commented].map((list) => list.map(({ name }) => name)), [["test"], ["lint"]]);
  assert.deepEqual(rulesIn(root), {
    checks: { test: { command: ["npm test"], tests: ["test/**"] } },
    on_stop: "block",
  });
  Deno.writeTextFileSync(join(root, "packr.jsonc"), "{}");
  assertRefused(await cli("check", "init", root), "OUTPUT_FILE_NOT_FRESH");
  assert.deepEqual(rulesIn(root), {});
});

Deno.test("check init writes at the repository's root, unless the current folder has a manifest", async () => {
  const root = project({
    ".git/HEAD": "",
    "yarn.lock": "",
    "docs/a": "",
    "web/package.json": { scripts: { test: "jest" } },
  });
  const { stdout } = await runToEnd(launch("check", "init"), "", join(root, "docs"));
  assert.match(stdout, /No check was found/);
  assert.deepEqual(rulesIn(root).checks, {});
  await runToEnd(launch("check", "init"), "", join(root, "web"));
  assert.deepEqual(rulesIn(join(root, "web")).checks.test.command, ["yarn test"]);
});

Deno.test("check init refuses a broken manifest or a missing folder, and writes nothing", async () => {
  const root = project({ "Cargo.toml": "token = secret" });
  const result = await cli("check", "init", root);
  assertRefused(result, "INVALID_INPUT");
  assert.match(result.stderr, /Cargo\.toml/);
  assert.doesNotMatch(result.stderr, /secret/);
  assertRefused(await cli("check", "init", join(root, "gone")), "FILE_UNAVAILABLE");
  assert.equal([...Deno.readDirSync(root)].length, 1);
});

Deno.test("each toolchain gets the checks that its files show", () => {
  const pytest = { "tests/test_a.py": "" };
  const cases = [
    [node({ test: "vitest run", "type-check": "tsc" }, { "pnpm-lock.yaml": "" }), {
      test: "pnpm test",
      typecheck: "pnpm type-check",
    }],
    [{ "package.json": { packageManager: "yarn@4.0.0", scripts: { check: "tsc" } } }, { check: "yarn run check" }],
    [node({ test: "vitest", "test:run": "vitest --run" }), { test: "npm run test:run" }],
    [node({ test: "CI=true react-scripts test" }), { test: "npm test" }],
    [node({ test: "jest --watchAll=false" }), { test: "npm test" }],
    [{ "deno.jsonc": { tasks: { test: { command: "deno test -A" } }, lint: {} } }, {
      test: "deno task test",
      lint: "deno lint",
    }],
    [{ "deno.json": {} }, {}],
    [{
      "pyproject.toml": '[dependency-groups]\ndev = ["ruff"]\n[tool.pytest]\n[tool.ruff]\n[tool.mypy]',
      "uv.lock": "",
      ...pytest,
    }, {
      test: "uv run pytest",
      lint: "uv run ruff check",
    }],
    [{ "pyproject.toml": '[tool.poetry.group.dev.dependencies]\npytest = "*"', ...pytest }, {
      test: "poetry run pytest",
    }],
    [{ "requirements-dev.txt": "pytest==8\nmypy", "mypy.ini": "[mypy]\nfiles = a", ...pytest }, {
      test: "pytest",
      typecheck: "mypy",
    }],
    [{ "tox.ini": "[testenv]\ncommands = python -m unittest", "requirements.txt": "tox" }, { test: "tox" }],
    [{ "tox.ini": "[flake8]", ...pytest }, {}],
    [{ "go.mod": "", "a_test.go": "", "Makefile": "test:\n" }, { test: "go test ./..." }],
    [{ "go.mod": "" }, {}],
    [{ "go.work": "use (\n.\n./api\n)", "api/a_test.go": "" }, { test: "go test ./... ./api/..." }],
    [{ "Cargo.toml": "[package]", ...node({ test: "jest" }) }, { "test": "npm test", "test-rust": "cargo test" }],
    [{ "pom.xml": "", "mvnw": "", "core/src/test/A.java": "" }, { test: "./mvnw test" }],
    [{ "build.gradle.kts": "", "gradlew": "", "src/test/A.kt": "" }, { test: "./gradlew test" }],
    [{ "Shop.sln": "", "Shop.Tests/CartTests.cs": "" }, { test: "dotnet test" }],
    [{ "Gemfile": "", "Rakefile": "Rake::TestTask.new do |t|\nend" }, { test: "bundle exec rake test" }],
    [{ "Gemfile": "", "Rakefile": "Rake::TestTask.new(:unit)" }, {}],
    [{ "Gemfile": 'gem "rspec"', "spec/a_spec.rb": "" }, { test: "bundle exec rspec" }],
    [{ "composer.json": { scripts: { test: "phpunit" } } }, { test: "composer test" }],
    [{ "composer.json": { "require-dev": { "phpunit/phpunit": "*" } }, "tests/A.php": "" }, {
      test: "vendor/bin/phpunit",
    }],
    [{ "mix.exs": "", "test/a_test.exs": "" }, { test: "mix test" }],
    [{ "CMakeLists.txt": "enable_testing()" }, {}],
    [{ "Makefile": "test:\n\t./run\n", "test/a.c": "" }, {}],
    [{ "Makefile": "check test: all\n" }, { test: "make test" }],
    [{ "Makefile": ".PHONY: test\ntest := 1\nunit-test:\n" }, {}],
  ];
  for (const [files, expected] of cases) {
    const usual = Object.entries(checksFor(files)).map(([name, { command }]) => [name, command[0]]);
    assert.deepEqual(Object.fromEntries(usual), expected, JSON.stringify(files));
  }
});

Deno.test("a script that does nothing, never ends or hides its failure is no check", () => {
  const lines = [
    ...['echo "Error: no test specified" && exit 1', "exit 0", "", "jest || true", "jest | tee log", "npm run unit"],
    ...["vitest", "vitest --coverage", "jest --watchAll", "mocha -w", "react-scripts test", "ng test", "nodemon t.js"],
  ];
  for (const test of lines) assert.deepEqual(checksFor(node({ test, unit: "npm test && jest --watch" })), {}, test);
});

Deno.test("no spelling runs only a part, or something else", () => {
  const spellings = (files) => checksFor(files).test.command;
  assert(spellings({ "Cargo.toml": '[workspace]\nmembers = ["a"]' }).includes("cargo test"));
  for (const manifest of ['[package]\n[workspace]\nmembers = ["a"]', '[workspace]\ndefault-members = ["a"]']) {
    for (const line of spellings({ "Cargo.toml": manifest })) assert.match(line, /--workspace|--all/);
  }
  assert.deepEqual(spellings(node({ test: "vitest run" }, { "bun.lock": "" })), ["bun run test"]);
  assert.deepEqual(spellings(node({ test: "bun test" }, { "bun.lock": "" })), ["bun run test"]);
});

const workflow = (step) => ({ ".github/workflows/ci.yml": `jobs:\n  test:\n    steps:\n      - ${step}\n` });
const GO = { "go.mod": "", "a_test.go": "" };
const UV = { "pyproject.toml": '[dependency-groups]\ndev = ["pytest"]', "uv.lock": "", "tests/test_a.py": "" };

Deno.test("what the project says to run comes first, if it is a plain run of all the tests", () => {
  const mise = { "Cargo.toml": "[package]", "mise.toml": '[tasks.test]\nrun = "cargo test --all --all-features"' };
  const usual = ["go test ./..."];
  const cases = [
    [{ ...UV, "AGENTS.md": "Never run `uv run pytest`. Use `uv run --frozen pytest`." }, ["uv run --frozen pytest"]],
    [{ ...UV, "AGENTS.md": "```sh\npytest\nuv run pytest -k one\nuv run pytest tests/a.py\n```" }, ["uv run pytest"]],
    [{ ...mise, ...workflow("run: mise run test") }, ["mise run test"]],
    [{ ...GO, "justfile": "test:\n  go test -race ./...\n" }, ["just test"]],
    [{ ...GO, "Makefile": "test:\n\t./all.sh\n", "CLAUDE.md": "Run `make test`." }, ["make test"]],
    [{ ...GO, ".gitlab-ci.yml": "unit:\n  script:\n    - go test -race ./..." }, ["go test -race ./..."]],
    [node({ "test": "jest", "test:ci": "jest --ci" }, workflow("run: npm run test:ci")), [
      "npm test",
      "npm run test:ci",
    ]],
    [node({ test: "vitest" }, workflow("run: npm test")), ["npm test"]],
    [{ ...GO, "Makefile": "test:\n\tgo test -short ./...\n" }, usual],
    [{ ...GO, "Makefile": "test:\n\t-go test ./...\n" }, usual],
    [{ ...GO, "CLAUDE.md": "Run `make test`." }, usual],
    [{ ...GO, "CLAUDE.md": "```\ncd tools\ngo test -race ./...\n```" }, usual],
    [{ ...GO, ...workflow("{ run: go test -race ./..., working-directory: tools }") }, usual],
    [{ ...GO, ...workflow("run: go test -race ./pkg/...") }, usual],
    [{ ...GO, ...workflow("run: [") }, usual],
  ];
  for (const [files, command] of cases) {
    const checks = checksFor(files);
    assert.deepEqual([Object.keys(checks), checks.test?.command], [["test"], command], JSON.stringify(files));
  }
});

Deno.test("a script that hands on to members is judged by what they run, and their manifests count", () => {
  const checks = checksFor({
    "package.json": {
      workspaces: ["web"],
      scripts: { lint: "bun run --filter web lint", test: "bun run --filter web test" },
    },
    "bun.lock": "",
    "web/package.json": { scripts: { lint: "biome check --write .", test: "playwright test" } },
    "pyproject.toml": '[tool.uv.workspace]\nmembers = ["api"]',
    "uv.lock": "",
    "api/pyproject.toml": UV["pyproject.toml"],
    "api/tests/test_a.py": "",
  });
  assert.deepEqual(Object.values(checks).map(({ command }) => command), [["bun run test"], ["uv run pytest"]]);
});

Deno.test("a tool that the project does not install is no check", () => {
  const projects = [
    { "pyproject.toml": "[tool.poetry]\n[tool.ruff]" },
    { "pyproject.toml": '[dependency-groups]\ndev = ["ruff"]\n[tool.ruff]\nfix = true' },
    { "tox.ini": "[testenv]" },
    { "go.mod": "", ".golangci.yml": "" },
    { "package.json": { scripts: { lint: "eslint ." }, devDependencies: { jest: "*" } } },
  ];
  for (const files of projects) assert.deepEqual(checksFor(files), {}, JSON.stringify(files));
});
