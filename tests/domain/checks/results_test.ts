// One test for each case of the tables that judge a run, and give a check its state.
import assert from "node:assert/strict";
import { asOutput, writtenAfter } from "../../../src/domain/checks/outputs.ts";
import { resultOfRun } from "../../../src/domain/checks/results.ts";
import { checkStreams } from "../../../src/domain/checks/runs.ts";
import { documentsOf, stateOfCheck } from "../../../src/domain/checks/states.ts";

const ALONE = { scope: "whole", isPlaced: true, zeroIsItsOwn: true, failureIsItsOwn: true, certainlyRuns: true };
const PLAN = { ...ALONE, before: "nothing", after: "nothing", report: "whole" };
const HIDDEN = { zeroIsItsOwn: false, failureIsItsOwn: false };
const STEADY = { changes: [], others: "nothing" };
const EDITED = { changes: [{ path: "src/a.js", how: "changed" }] };
const PUT_BACK = { changes: [{ path: "src/a.js", how: "rewritten" }] };

function judged({ plan, files, ...facts }) {
  const all = { end: { exitCode: 0 }, ...facts, plan: { ...PLAN, ...plan } };
  const { result, doubt, saw_failure } = resultOfRun({
    ...all,
    files: files === null ? undefined : { ...STEADY, ...files },
  });
  return [result, doubt, saw_failure && "saw a failure"].filter(Boolean).join(" ");
}

const RUNS = {
  "exit 0": [{}, "passed"],
  "another code": [{ end: { exitCode: 1 } }, "failed"],
  "no code": [{ end: {} }, "unknown status_hidden"],
  "an unknown folder": [{ plan: { isPlaced: false } }, "unknown folder_unknown"],
  "cut short": [{ end: undefined }, "unknown unfinished"],
  "put in the background by its line": [{ plan: { isBackground: true } }, "unknown unfinished"],
  "a time limit's code": [{ plan: { hasTimeLimit: true }, end: { exitCode: 124 } }, "unknown status_hidden"],
  "that code with no time limit": [{ end: { exitCode: 124 } }, "failed"],
  "a hidden 0": [{ plan: HIDDEN }, "unknown status_hidden"],
  "a failure that may be another command's": [{ plan: HIDDEN, end: { exitCode: 1 } }, "unknown status_hidden"],
  "a printed 0": [{ plan: HIDDEN, end: { exitCode: 0, printedCode: 0 } }, "likely printed_code"],
  "a printed 1": [{ plan: HIDDEN, end: { exitCode: 0, printedCode: 1 } }, "failed"],
  "a printed 1 that may be an earlier command's": [
    { plan: { ...HIDDEN, certainlyRuns: false }, end: { exitCode: 0, printedCode: 1 } },
    "unknown status_hidden",
  ],
  "a line that another hook rewrote": [{ plan: { wasRewritten: true } }, "unknown rewritten"],
  "no test, and exit 0": [{ summary: { verdict: "empty" } }, "unknown no_tests"],
  "no test, and another code": [{ summary: { verdict: "empty" }, end: { exitCode: 1 } }, "failed"],
  "a failure that a test may have printed": [{ summary: { verdict: "failed" } }, "passed"],
  "a closing failure against exit 0": [{ summary: { verdict: "failed", closesWithFailure: true } }, "failed"],
  "a failing summary alone": [{ plan: HIDDEN, summary: { verdict: "failed" } }, "failed"],
  "a passing summary alone": [{ plan: HIDDEN, summary: { verdict: "passed" } }, "likely summary_only"],
  "a passing summary before a later step": [
    { plan: { ...HIDDEN, hasLaterSteps: true }, summary: { verdict: "passed", hasMoreAfter: true } },
    "unknown status_hidden",
  ],
  "a part that fails with no summary": [{ plan: { scope: "part" }, end: { exitCode: 1 } }, "unknown status_hidden"],
  "output that may be cut": [{ plan: { ...HIDDEN, output: "pieces" } }, "unknown output_cut"],
  "an empty report": [{ report: "empty" }, "unknown report_empty"],
  "an unreadable report": [{ report: "unreadable" }, "unknown report_unreadable"],
  "a failing report against exit 0": [{ report: "failed" }, "failed"],
  "a failing report that may be another's": [
    { report: "failed", files: { others: "checks" } },
    "unknown status_hidden",
  ],
  "a passing report alone": [{ plan: HIDDEN, report: "passed" }, "likely report_only"],
  "a passing part of a report": [{ plan: { ...HIDDEN, report: "part" }, report: "passed" }, "unknown status_hidden"],
  "a passing report against the code": [
    { plan: { failureIsItsOwn: false }, end: { exitCode: 1 }, report: "passed" },
    "unknown status_hidden",
  ],
  "an unseen start": [{ files: null }, "unknown start_unseen"],
  "a failure with an unseen start": [{ files: null, end: { exitCode: 1 } }, "unknown start_unseen saw a failure"],
  "an edit meanwhile": [{ files: EDITED }, "unknown files_changed"],
  "a formatter first": [{ plan: { before: "programs" }, files: EDITED }, "likely line_changed_files"],
  "a failure after a formatter": [{ plan: { before: "programs" }, files: EDITED, end: { exitCode: 1 } }, "failed"],
  "a formatter first, and another call's edit": [
    { plan: { before: "programs" }, files: { ...EDITED, others: "edited" } },
    "unknown files_changed",
  ],
  "an editing command after it": [{ plan: { after: "edits" }, files: EDITED }, "unknown files_changed"],
  "a stash from outside": [
    { plan: { before: "checks" }, files: { ...PUT_BACK, gitMoved: true } },
    "unknown changed_and_undone",
  ],
  "a stash of a removal": [{ files: { foldersChanged: true, gitMoved: true } }, "unknown changed_and_undone"],
  "a new branch that moved no file": [{ plan: { before: "edits" }, files: { gitMoved: true } }, "passed"],
  "an edit before it, which may be undone": [
    { plan: { before: "edits", after: "programs" }, files: { foldersChanged: true } },
    "unknown changed_and_undone",
  ],
  "what may be its output": [{ files: { ...EDITED, mayBeOutputs: true } }, "likely wrote_files"],
  "an ignored file of its own": [{ files: { foldersChanged: true } }, "passed"],
  "a passing file between two programs": [
    { plan: { before: "programs", after: "programs" }, files: { foldersChanged: true } },
    "likely came_and_went",
  ],
  "a passing file of another call": [
    { files: { foldersChanged: true, others: "may_have_written" } },
    "likely came_and_went",
  ],
  "a change in a sibling package": [{ files: { outsideChanged: true } }, "likely outside_changed"],
};

for (const [name, [facts, expected]] of Object.entries(RUNS)) {
  Deno.test(`a run with ${name} is ${expected}`, () => assert.equal(judged(facts), expected));
}

const runsOf = (...results) =>
  results.reduce(
    (runs, one) => checkStreams.evolve(runs, { kind: "run", ...one.result ? one : { result: one } }),
    undefined,
  );
const SAW_FAILURE = { result: "unknown", saw_failure: true };

const STATES = {
  "unreadable files": [{ unreadable: "too many", runs: runsOf("passed") }, "unknown"],
  "no files": [{ fileCount: 0, runs: runsOf("passed") }, "unknown"],
  "a pass": [{ runs: runsOf("failed", "passed") }, "passed"],
  "a failure after a pass": [{ runs: runsOf("passed", "failed") }, "failed"],
  "weaker runs after a pass": [{ runs: runsOf("passed", "likely", "unknown") }, "passed"],
  "a good sign after a failure": [{ runs: runsOf("failed", "likely") }, "likely"],
  "a doubtful failure after a pass": [{ runs: runsOf("passed", SAW_FAILURE) }, "unknown"],
  "a doubtful failure after a failure": [{ runs: runsOf("failed", SAW_FAILURE) }, "failed"],
  "a pass beside a changed sibling": [{ runs: runsOf("passed"), isOutsideSame: false }, "likely"],
  "a failure beside a changed sibling": [{ runs: runsOf("failed"), isOutsideSame: false }, "failed"],
  "a pass before a document changed": [{ runsBeforeDocuments: runsOf("passed") }, "likely"],
  "that, and a doubtful failure since": [
    { runsBeforeDocuments: runsOf("passed"), runs: runsOf(SAW_FAILURE) },
    "unknown",
  ],
  "a failure before a document changed": [{ runsBeforeDocuments: runsOf("passed", "failed") }, "stale"],
  "no run at all": [{ hasEverRun: false }, "never"],
};

for (const [name, [facts, expected]] of Object.entries(STATES)) {
  Deno.test(`a check with ${name} is ${expected}`, () => {
    assert.equal(stateOfCheck({ fileCount: 1, isOutsideSame: true, hasEverRun: true, ...facts }).state, expected);
  });
}

Deno.test("a document is known by its name, unless the check's files name it on purpose", () => {
  const documents = ["README.md", "docs/a.rst", "a.adoc", "img/a.PNG", "LICENSE", "LICENSE-MIT", "COPYING"];
  const code = ["requirements.txt", "LICENSE.txt", "license.js", "license-check.js", "a.mdx", "md", "src/notice.ts"];
  assert.deepEqual([...documents, ...code].filter(documentsOf({})), documents);
  const paths = ["src/README.md", "docs/guide.md", "book/one.md"];
  assert.deepEqual(paths.filter(documentsOf({ files: ["src/**", "docs/", "book/*.md"] })), ["src/README.md"]);
});

Deno.test("an output is known sooner the less it looks like source", () => {
  const verdicts = (path, first, contents, isAmongSource = false) => {
    let written = {};
    return [...contents].map((content, run) => {
      const how = run === 0 ? first : content === contents[run - 1] ? "rewritten" : "changed";
      const change = { path, how, content, isAmongSource };
      const verdict = asOutput(change, written);
      written = writtenAfter([change], written);
      return verdict;
    }).join(" ");
  };
  assert.equal(verdicts("coverage/lcov.info", "added", "abc"), "possible known known");
  assert.equal(verdicts("last-run", "added", "abc"), "possible possible known");
  assert.equal(verdicts("src/generated.js", "added", "aaa"), "no known known");
  assert.equal(verdicts("src/generated.js", "rewritten", "aaa"), "no possible known");
  assert.equal(verdicts("new.js", "added", "abcd"), "no no no no");
  assert.equal(verdicts("src/data", "added", "abcd", true), "no no no no");
  assert.equal(verdicts("Makefile", "changed", "abcd"), "no no no no");
  const log = { path: "a.log", how: "changed" };
  assert.equal(asOutput(log, writtenAfter([], writtenAfter([log], {}))), "possible");
});
