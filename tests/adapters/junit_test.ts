import assert from "node:assert/strict";
import { join } from "node:path";
import { PROJECT_ROOT } from "../../scripts/project.ts";
import { MAX_REPORT_BYTES, readJunitReport } from "../../src/adapters/junit/report.ts";
import { scratch } from "../support/program.ts";

/** Written by Node.js 20 and 24, Vitest 4, pytest 9, Deno 2 and gotestsum 1.8, less their paths and stack frames. */
const FIXTURES = join(PROJECT_ROOT, "tests/fixtures/junit");

const REAL_REPORTS = {
  passed: {
    node24: ["pass", "todo_in_suite"],
    vitest: ["pass", "todo", "flaky"],
    pytest: ["pass", "todo"],
    deno: ["pass"],
    gotestsum: ["pass"],
  },
  failed: {
    node24: ["fail", "syntax_error", "before_hook", "parent_fails", "parent_timeout", "crash"],
    vitest: ["fail", "import_error", "after_hook"],
    pytest: ["fail", "import_error", "after_hook", "strict_xpass"],
    deno: ["fail", "unhandled"],
    gotestsum: ["fail", "type_error", "crash"],
  },
  empty: {
    node20: ["no_tests"],
    node24: ["all_skipped", "no_tests", "empty_suite"],
    vitest: ["all_skipped", "no_files"],
    pytest: ["all_skipped", "no_tests"],
    deno: ["all_skipped"],
    gotestsum: ["all_skipped", "no_tests"],
  },
  unreadable: { vitest: ["crash"], pytest: ["interrupt"], deno: ["before_hook", "only"], gotestsum: ["flaky"] },
};

function read(content) {
  const path = join(scratch(), "report.xml");
  Deno.writeFileSync(path, typeof content === "string" ? new TextEncoder().encode(content) : content);
  return readJunitReport(path);
}

const suite = (content, attributes = "") => `<testsuite ${attributes}><testcase name="a"/>${content}</testsuite>`;

Deno.test("real reports are read as their runs ended", () => {
  for (const [verdict, runners] of Object.entries(REAL_REPORTS)) {
    for (const name of Object.entries(runners).flatMap(([runner, cases]) => cases.map((one) => `${runner}_${one}`))) {
      const path = join(FIXTURES, `${name}.xml`);
      assert(Deno.statSync(path).isFile);
      assert.equal(readJunitReport(path).verdict, verdict, name);
    }
  }
});

Deno.test("some runners exit 1 and leave no trace in the report, so it cannot overrule an exit code", () => {
  for (const name of ["node24_after_hook", "deno_after_hook", "vitest_unhandled"]) {
    assert.deepEqual(readJunitReport(join(FIXTURES, `${name}.xml`)), { verdict: "passed", tests: 2 });
  }
});

Deno.test("a report that is cut off anywhere is unreadable", () => {
  for (const name of ["node24_pass", "pytest_pass"]) {
    const whole = Deno.readTextFileSync(join(FIXTURES, `${name}.xml`)).trimEnd();
    for (let end = 0; end < whole.length; end++) {
      assert.equal(read(whole.slice(0, end)).verdict, "unreadable", whole.slice(0, end));
    }
  }
});

Deno.test("a failure counts wherever it shows, and text that only mentions one does not", () => {
  const failing = [
    suite("<error/>"),
    suite("", 'errors="1"'),
    suite("", 'failures="some"'),
    suite('<testcase name="b" status="failed"/>'),
    suite('<testcase name="a"><failure/></testcase><testcase name="a"/>'),
    suite('<testcase name="b"><skipped type="todo"/><failure/></testcase>', 'failures="2"'),
    `<testsuites failures="1">${suite("")}</testsuites>`,
  ];
  for (const xml of failing) assert.equal(read(xml).verdict, "failed", xml);
  assert.deepEqual(read(suite("<system-out><![CDATA[<failure/>]]></system-out>")), { verdict: "passed", tests: 1 });
  assert.deepEqual(read(suite('<testcase name="b"><flakyFailure/></testcase>')), { verdict: "passed", tests: 2 });
});

Deno.test("entities are not expanded", () => {
  assert.equal(read(`<!DOCTYPE testsuite [<!ENTITY no "0">]>${suite("", 'failures="&no;"')}`).verdict, "failed");
});

Deno.test("anything but one whole report is unreadable, and its content is not quoted", () => {
  const contents = [
    suite("") + suite("<error/>"),
    `${suite("")}<testsuite/>`,
    `${suite("")}secret`,
    '<secret><testcase name="a"/></secret>',
    suite("<secret></other>"),
    suite("<a>".repeat(50_000) + "</a>".repeat(50_000)),
    suite(" ".repeat(MAX_REPORT_BYTES)),
    new Uint8Array([0xff, 0, 1]),
  ];
  for (const report of [...contents.map(read), readJunitReport(scratch()), readJunitReport(join(scratch(), "gone"))]) {
    assert.equal(report.verdict, "unreadable");
    assert.doesNotMatch(report.reason, /secret/);
  }
});
