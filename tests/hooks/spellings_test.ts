// Which lines are a check, a part of it, a try that does not count, or nothing to do with it.
import assert from "node:assert/strict";
import { bashTest as test } from "../support/check_outcomes.ts";
import { checkedProject } from "../support/checked_project.ts";

const scripts = (all) => ({ "package.json": { scripts: all } });
const PYTHON = { "tests/test_a.py": "", "tests/unit/test_b.py": "", "tests/one.js": "" };

/** For each kind of result, the lines that give it when they exit 0. */
async function assertLines(command, files, expected, { wrappers, tool_name = "Bash" } = {}) {
  await using project = await checkedProject({ checks: { test: { command } }, wrappers }, files);
  const session = await project.session("claude-code");
  const found = {};
  for (const line of Object.values(expected).flat()) {
    project.write({ "src/fresh": line });
    const call = { ...session.shellCall(line.replace("ROOT", project.root)), tool_name };
    await session.before(call);
    const { agent } = await session.exited(call, 0);
    const { state, partial } = (await project.standings()).test;
    const isTold = /does not count as the check "test": .+\. Its command: /.test(agent);
    const result = partial ? "part" : isTold ? "told" : state === "stale" || state === "never" ? "nothing" : state;
    (found[result] ??= []).push(line);
  }
  assert.deepEqual(found, expected);
}

test("a package's script is known by any spelling, by all that it runs, and inside another", () =>
  assertLines("npm test", {
    ...scripts({
      pretest: "tsc",
      test: "cross-env MODE=test vitest run",
      lint: "eslint .",
      verify: "npm run lint && npm test",
      lenient: "npm test || true",
      "test:e2e": "playwright test",
    }),
    "src/a.test.ts": "",
    "src/b.test.ts": "",
    "web/package.json": { scripts: { test: "jest" } },
  }, {
    passed: [
      ...[
        "npm run test",
        "npm t",
        "npm run -s test",
        "/usr/bin/npm test",
        "pnpm test",
        "yarn run test",
        "bun run test",
      ],
      ...["CI=true npm test", "NO_COLOR=1 npm test -- --reporter verbose", "npm test -- src", "cd src && npm test"],
      ...["npm run verify", "npx tsc && MODE=test npx vitest --run", "npm --prefix . test"],
    ],
    unknown: ["npm run lenient"],
    part: [
      ...["npm test -- src/a.test.ts", "npm test -- -t adds", "MODE=test npx vitest run", "pnpm --filter web test"],
      ...["MODE=test pnpm vitest run src/a.test.ts", "cd web && npm test", "MODE=test npx vitest run && npx tsc"],
      "node --run test",
    ],
    told: [
      ...["npm test -- -u", "npm test -- --passWithNoTests", "SKIP=1 npm test", "npm test --ignore-scripts"],
      ...["sudo npm test", "slim npm test", "npx vitest run", "npm test -v"],
    ],
    nothing: [
      ...["npx tsc", "npm run lint", "npm run test:e2e", "bun test", "npm install -D vitest", "echo npm test"],
      ...["npm test -- --help", "git commit -m 'npm test'"],
    ],
  }));

test("pytest is known behind its launchers, with options that change only its output", () =>
  assertLines("pytest", {
    ...PYTHON,
    Makefile: ".PHONY: test\nRUN = uv run\ntest:\n\t@$(RUN) pytest $(ARGS)\nsoft:\n\t-pytest\n",
  }, {
    passed: [
      ...["python -m pytest", "python3 -m pytest -q", "uv run --frozen pytest -xvs", "poetry run pytest --tb=short"],
      ...[".venv/bin/pytest -ra --maxfail 1", "pytest tests/", "pytest .", "pytest -n auto ./tests", "make test"],
      ...["source .venv/bin/activate && pytest", "PYTHONUNBUFFERED=1 pytest --cov --color=no"],
    ],
    unknown: ["make soft"],
    part: [
      "pytest tests/unit",
      "pytest -k adds",
      "pytest tests/test_a.py::test_x",
      "cd tests && pytest",
      "pytest --lf",
    ],
    told: [
      ...["pytest -p no:asyncio", "pytest -c other.ini", "PYTEST_ADDOPTS=--co pytest", "uv run --directory web pytest"],
      ...["docker compose exec app pytest", "pytest $FILES", "python -W ignore -m pytest"],
    ],
    nothing: ["pip install pytest", "which pytest", "pytest --version", "pytest --collect-only", "cd .. && pytest"],
  }));

test("Go's, cargo's, Maven's and Gradle's words for all and for some are told apart", async () => {
  await assertLines("go test ./...", { "cmd/a/a_test.go": "", "cmd/b_test.go": "" }, {
    passed: ["go test -v -count=1 ./...", "go test ./... -race", "go test ./cmd/..."],
    part: ["go test ./cmd", "go test", "go test -run TestA ./...", "go test -short ./...", "cd cmd/a && go test ./..."],
    told: ["go test -tags=slow ./...", "go test -count=0 ./...", "go test -c ./..."],
    nothing: ["go vet ./...", "go build ./..."],
  });
  await assertLines("cargo test --all --all-features", {}, {
    passed: ["cargo test --all-features --workspace -q", "cargo t --all --all-features -- --nocapture"],
    part: ["cargo test --all-features", "cargo test --all --all-features adds", "cargo test --all-features -p a --lib"],
    told: ["cargo test --all", "cargo test --all --all-features --no-run"],
    nothing: ["cargo clippy --all --all-features"],
  });
  await assertLines("./mvnw test", {}, {
    passed: ["mvn -q -B clean test", "./mvnw verify"],
    part: ["mvn test -Dtest=One", "mvn -pl core test"],
    told: ["mvn test -DskipTests", "mvn package -DskipTests"],
    nothing: ["mvn compile"],
  });
  await assertLines("./gradlew test", {}, {
    passed: ["gradle test --no-daemon", "./gradlew check"],
    part: ["./gradlew :web:test", "./gradlew test --tests One"],
    told: ["./gradlew build -x test"],
    nothing: ["./gradlew assemble"],
  });
});

test("a project's own script is known by where it lies, and a check with a path only by that path", async () => {
  await assertLines("./test.sh", { "test.sh": "", "web/test.sh": "" }, {
    passed: ["bash test.sh", "'ROOT/test.sh'", "sh -x ./test.sh"],
    part: ["./test.sh unit"],
    told: ["./test.sh --fast"],
    nothing: ["web/test.sh", "bash -n test.sh", "cat test.sh", "cd web && ./test.sh"],
  });
  await assertLines("pytest tests/unit", PYTHON, {
    passed: ["pytest ./tests/unit/", "pytest tests"],
    nothing: ["pytest tests/test_a.py", "pytest"],
  });
});

test("a wrapper counts on the person's word, and no other does", () =>
  assertLines("npm test", {}, {
    passed: ["slim npm test", "rtk test npm run test", "slim -- npm test"],
    told: ["rtk npm test", "slim --quick npm test"],
  }, { wrappers: ["slim", "rtk test"] }));

test("PowerShell's spellings count", () =>
  assertLines("npm test", {}, {
    passed: [
      ...[
        "npm.cmd test",
        "& npm test",
        "& 'C:\\Program Files\\nodejs\\npm.cmd' test",
        "Set-Location 'ROOT' && npm test",
      ],
      ...["cd 'ROOT'; npm test", '$env:CI = "1"; npm test'],
    ],
    unknown: ["npm test | Select-Object -Last 5", "npm test; Write-Output done"],
    told: ["$env:SKIP = 1; npm test"],
    nothing: ["Set-Location .. && npm test"],
  }, { tool_name: "PowerShell" }));

test("a script that runs two checks proves both", async () => {
  const checks = { lint: { command: "npm run lint" }, test: { command: "npm test" } };
  await using project = await checkedProject(
    { checks },
    scripts({ lint: "eslint .", test: "jest", all: "eslint . && jest" }),
  );
  const session = await project.session("codex");
  const call = session.shellCall("npm run all");
  await session.before(call);
  await session.exited(call, 0);
  assert.deepEqual([await project.state("lint"), await project.state()], ["passed", "passed"]);
});

test("a line that another hook rewrites counts only behind a listed wrapper, and is never asked for again", async () => {
  for (const wrappers of [undefined, ["slim"]]) {
    await using project = await checkedProject({ checks: { test: { command: "npm test" } }, wrappers });
    const session = await project.session("claude-code");
    await session.write("src/code", "new");
    const call = session.shellCall("npm test");
    await session.before(call);
    const { agent } = await session.exited({ ...call, tool_input: { command: "slim npm test" } }, 0);
    const { sentBack, person } = await session.stop();
    assert.deepEqual(
      [await project.state(), /another hook changed the line.*"wrappers"/.test(agent), sentBack, person !== ""],
      wrappers ? ["passed", false, undefined, false] : ["unknown", true, undefined, true],
    );
  }
});

test("a run that leaves out coverage is only a part where the project requires some", async () => {
  const files = { ...scripts({ test: "vitest run --coverage" }), "src/a.test.ts": "" };
  const without = ["npx vitest run", "npm test -- --no-coverage", "npm test -- --coverage=false"];
  await assertLines("npm test", files, { passed: without });
  await assertLines("npm test", { ...files, "vitest.config.ts": "coverage: { thresholds: { lines: 90 } }" }, {
    passed: ["npx vitest run --coverage"],
    part: without,
  });
  await assertLines("pytest --cov=app --cov-fail-under=90", PYTHON, {
    passed: ["pytest --cov app --cov-fail-under 90"],
    part: ["pytest --cov-fail-under=90", "pytest --cov=app --cov-fail-under=90 --no-cov"],
  });
  await assertLines("pytest", { ...PYTHON, "pyproject.toml": 'addopts = "--cov --cov-fail-under=90"' }, {
    passed: ["pytest", "pytest --cov"],
    part: ["pytest --no-cov"],
  });
});

test("a folder stands for the check's paths only if the runner would find them there", async () => {
  await assertLines("pytest --doctest-modules", { ...PYTHON, "app/sum.py": "" }, {
    passed: ["pytest --doctest-modules ."],
    part: ["pytest --doctest-modules tests"],
  });
  await assertLines("pytest tests/smoke.py", { ...PYTHON, "tests/smoke.py": "" }, { nothing: ["pytest ."] });
  await assertLines("pytest tests ../shared", PYTHON, { part: ["pytest ."] });
  await assertLines("vitest run", { "src/a.test.ts": "" }, {
    nothing: ["vitest related .", "vitest list .", "vitest bench ."],
  });
});

test("an option is read with its value, however the two are joined", async () => {
  await assertLines("pytest", PYTHON, {
    passed: ["pytest --cov app", "pytest --capture no", "pytest -n auto --dist loadfile"],
    part: ["pytest -xk adds", "pytest -kadds", "pytest --cov app tests/unit"],
    told: ["pytest --reruns 3"],
  });
  await assertLines("jest", {}, { passed: ["jest --bail 1"] });
  await assertLines("eslint . --max-warnings 0", {}, { passed: ["eslint . --max-warnings=0"] });
  await assertLines("cargo test", {}, {
    passed: ["cargo test -j4", "cargo -q test", "cargo test --message-format short"],
    part: ["cargo test -pcore"],
    told: ["cargo +nightly test"],
  });
});

test("a Makefile's exported variables reach its recipe", () =>
  assertLines("make test", {
    ...PYTHON,
    Makefile: "export MODE = strict\nLEVEL := 2\nOWN = 1\nexport LEVEL\n.PHONY: test\ntest:\n\tpytest\n",
  }, { passed: ["make test", "MODE=strict LEVEL=2 pytest"], told: ["pytest", "MODE=strict pytest"] }));
