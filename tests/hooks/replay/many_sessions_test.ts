// Many sessions share one workspace on a busy machine, where a hook may give up waiting for the store.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { runToEnd } from "../../../scripts/driver/command.ts";
import { bashTest as test, exported, ONE_CHECK, statusOf } from "../../support/check_outcomes.ts";
import { lockableStore } from "../../support/locked_store.ts";
import { cliJson, launch, scratch } from "../../support/program.ts";
import { HOSTS, SimulatedSession, throughProgram, writeFiles } from "../../support/simulated_host.ts";

const SESSIONS = 16;
const ROUNDS = 3;
const MAX_LOAD_SECONDS = 120;

/** Keeps every core busy until it is disposed of, or its time is up. */
function cpuLoad() {
  const children = Array.from(
    { length: 2 * availableParallelism() },
    () => spawn("bash", ["-c", `while ((SECONDS < ${MAX_LOAD_SECONDS})); do :; done`], { stdio: "ignore" }),
  );
  const ended = Promise.all(children.map((child) => once(child, "close")));
  return {
    async [Symbol.asyncDispose]() {
      for (const child of children) child.kill();
      await ended;
    },
  };
}

/** A host goes on when a hook exits 1. */
const mayGiveUp = (where) => async (host, event) => {
  const { code, stdout, stderr } = await runToEnd(launch("hook", "--host", host, ...where), JSON.stringify(event));
  assert(code === 0 || code === 1, stderr);
  return code === 0 ? JSON.parse(stdout) : {};
};

const resultOf = (index, round) => (index + round) % 2 === 0 ? "passed" : "failed";

/** The files stay the same, so a result that is lost leaves the opposite one standing. */
function runCheck(session, index, round) {
  session.env = { ROUND: String(round), RESULT: resultOf(index, round) };
  return session.shell("npm test");
}

async function losesNoResult({ hasStalledWriter }) {
  const home = scratch();
  const where = ["--workspace", home];
  const sessions = Array.from({ length: SESSIONS }, (_, index) => {
    const root = scratch();
    writeFiles(root, { "packr.jsonc": ONE_CHECK, "bin/npm": '#!/bin/sh\necho "$ROUND"\n[ "$RESULT" = passed ]\n' });
    return new SimulatedSession(HOSTS[index % HOSTS.length], root, mayGiveUp(where));
  });

  {
    await using _load = cpuLoad();
    await Promise.all(sessions.map(async (session, index) => {
      await session.start();
      await session.prompt();
      for (let round = 0; round < ROUNDS - 1; round++) await runCheck(session, index, round);
    }));
    using store = lockableStore({ home });
    if (hasStalledWriter) store.lock();
    await Promise.all(sessions.map((session, index) => runCheck(session, index, ROUNDS - 1)));
  }

  const states = [];
  for (const { cwd } of sessions) states.push((await statusOf(cwd, where)).state);
  assert.deepEqual(states, sessions.map((_, index) => resultOf(index, ROUNDS - 1)));

  for (const session of sessions) {
    session.deliver = throughProgram(where);
    await session.exited(session.shellCall("ls"), 0);
  }
  const events = await exported(where);
  const runs = events.map(({ event }) => event).filter(({ kind }) => kind === "run");
  assert.deepEqual(
    sessions.map(({ cwd }) => runs.filter(({ project }) => project === cwd).map(({ result }) => result)),
    sessions.map((_, index) => Array.from({ length: ROUNDS }, (_, round) => resultOf(index, round))),
  );
  const { agents } = await cliJson("agent", "list", ...where);
  assert.equal(agents.length, SESSIONS);
  assert.equal(events.filter(({ event }) => event.kind === "tool_call").length, SESSIONS * (ROUNDS + 1));
  assert.deepEqual((await cliJson("journal", "verify", ...where)).faults, []);
}

test(`${SESSIONS} sessions at once under CPU load lose no result`, () => losesNoResult({ hasStalledWriter: false }));

test("they lose none though a writer stalls with the lock", () => losesNoResult({ hasStalledWriter: true }));
