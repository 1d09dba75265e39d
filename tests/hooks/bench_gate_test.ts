import assert from "node:assert/strict";
import { cutsOf } from "../../scripts/bench/gate/cuts.ts";
import { missesOf, tablesOf } from "../../scripts/bench/gate/figures.ts";
import { replay } from "../../scripts/bench/gate/replay.ts";

const turn = { type: "turn", by: "person" };
const edit = { type: "edit", tool: "Edit", status: "ok", paths: ["/repo/src/a.js"] };
const shell = (line, more = {}) => ({
  type: "shell",
  tool: "Bash",
  status: "ok",
  folder: "/repo",
  exit: 0,
  line,
  ...more,
});
const run = (line, result, more = {}) => shell(line, { test: { root: "/repo", scope: "whole", result }, ...more });
const git = (line, by) => shell(line, { changes: [{ by, root: "/repo" }] });
const stop = (verdict) => ({ type: "stop", sentences: [], label: { edited: Boolean(verdict), verdict } });

async function replayed(...events) {
  const configs = {
    hand: JSON.stringify({ checks: { test: { command: "npm test" }, lint: { command: "npm run lint" } } }),
  };
  const scratch = Deno.realPathSync(Deno.makeTempDirSync());
  try {
    return await replay({ id: "s", repo: "a/b", configs, roots: ["/repo"], events }, { config: "test" }, scratch);
  } finally {
    Deno.removeSync(scratch, { recursive: true });
  }
}

// The recorded lines are those of a POSIX shell, with its paths.
const options = { ignore: Deno.build.os === "windows" };

Deno.test("the gate's benchmark changes real files, and puts back those of a stash", options, async () => {
  const results = await replayed(
    ...[turn, edit, stop("right")],
    ...[turn, stop()],
    ...[turn, edit, run("cd /repo/new && cd .. && npm test", "passed")],
    ...[git("git stash", "stash"), git("git stash pop", "unstash"), git("npm run fmt", "formatter"), stop("needless")],
    ...[turn, edit, run("npm test", "unclear", { status: "refused" }), stop("right")],
  );
  assert.deepEqual(results.stops.map(({ sentBack }) => Boolean(sentBack)), [true, false, false, true]);
  assert.match(tablesOf(results), /Right stops that are sent back \| 100.0% \(2 of 2\)/);
});

Deno.test("the gate's benchmark gives a run its own result, and not that of an earlier pass", options, async () => {
  const results = await replayed(
    turn,
    run("npm test", "passed"),
    run("npm test", "passed", { exit: null }),
    run("npm test", "failed", { status: "error", exit: 1, output: "one\ntwo" }),
  );
  assert.deepEqual(results.runs.map(({ state }) => state), ["passed", "unknown", "failed"]);
  assert.equal(missesOf(results, "runs").length, 1);
  assert.deepEqual(results.cuts[0].map(({ state }) => state), cutsOf("").map(() => "unknown"));
  assert.deepEqual([results.cuts[0][0].line, results.cuts[0][0].output], ["npm test 2>&1 | tail -1", "two"]);
});
