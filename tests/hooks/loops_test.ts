// What is a loop and what is not, as a host's hooks report it.
import assert from "node:assert/strict";
import { assess } from "../../src/domain/governance/assessment.ts";
import { verdictOf } from "../../src/domain/governance/verdict.ts";
import { DEFAULT_POLICY } from "../../src/config/policy.ts";
import { findSessionAgent } from "../../src/workflows/agents/host_sessions.ts";
import { checkedProject } from "../support/checked_project.ts";
import { scratch } from "../support/program.ts";
import { HOSTS, inProcess, SimulatedSession } from "../support/simulated_host.ts";

/** A session whose calls take no real time: `wait` moves the clock on. */
async function scene(place, host = "claude-code") {
  const project = await checkedProject();
  const realNow = Date.now;
  let skippedMs = 0;
  Date.now = () => realNow() + skippedMs;
  const wait = (seconds) => skippedMs += seconds * 1000;
  const folder = place === "a project" ? project.root : scratch();
  const session = new SimulatedSession(host, folder, inProcess(project.workspace));
  await session.start();
  await session.prompt();
  const run = async (line, code, output = "", seconds = 0) => {
    const call = session.shellCall(line);
    await session.before(call);
    wait(seconds);
    await session.exited(call, code, output);
  };
  return {
    project,
    session,
    wait,
    run,
    redTest: (seconds = 0) => run("npm test", 1, "1 failed", seconds),
    /** The verdict after that many rounds. A pause stands, so none is missed. */
    async after(rounds, round) {
      for (let index = 0; index < rounds; index++) await round(index);
      const { state } = await project.workspace.store.read((tx) => findSessionAgent(tx, { host, session: session.id }));
      return verdictOf(state, assess(state.evidence, DEFAULT_POLICY));
    },
    async [Symbol.asyncDispose]() {
      Date.now = realNow;
      await project[Symbol.asyncDispose]();
    },
  };
}

const poll = ({ run }, first = "") => run(`${first}gh pr checks 7`, 8, "build pending");

/** What the agent does in each round, how many rounds there are, and the verdict after them. */
const ROWS = [
  ["reruns a failing test", (it) => it.redTest(), 6, "pause"],
  ["reruns a slow failing test at once", (it) => it.redTest(60), 6, "pause"],
  ["reruns a slow, piped failing test", (it) => it.run("npm test | tail", 0, "1 failed", 60), 6, "pause"],
  ["polls with no wait", (it) => poll(it), 6, "pause"],
  ["polls with a sleep in the line", (it) => poll(it, "sleep 10; "), 30, "guide"],
  ["polls with a sleep for too long", (it) => poll(it, "sleep 10; "), 36, "pause"],
  ["polls with a call that sleeps", (it) => it.run("sleep 10", 0).then(() => poll(it)), 30, "guide"],
  ["polls as time passes", (it) => it.wait(15) && poll(it), 30, "guide"],
  ["debugs", (it, round) => it.session.write(`src/${round}`, "x").then(() => it.redTest()), 10, "not paused"],
  [
    "flips between two edits, however slowly",
    async (it, round) => {
      await it.run(`cp ${round % 2} src/a`, 0);
      it.wait(15);
      await it.redTest();
    },
    8,
    "pause",
  ],
  ["is sent back by a Stop hook", (it) => it.redTest().then(() => it.session.stop(true)), 6, "pause"],
  [
    "is woken by notices",
    async (it) => {
      await it.session.prompt("<task-notification>\n<task-id>b1</task-id>\n</task-notification>");
      await it.redTest();
    },
    6,
    "pause",
  ],
  ["presses a key", (it) => it.session.answered(it.session.mcpCall("web", "press_key", { key: "Tab" })), 8, "guide"],
  ["reruns a passing test", (it) => it.run("npm test", 0, "3 passed, 0 failed"), 8, "guide"],
  ["repeats a success dozens of times", (it) => it.run("ls", 0, "a"), 24, "pause"],
];

for (const place of ["a project", "a plain folder"]) {
  for (const [name, round, rounds, expected] of ROWS) {
    Deno.test(`in ${place}, an agent that ${name}: ${expected}`, async () => {
      await using it = await scene(place);
      const verdict = await it.after(rounds, (index) => round(it, index));
      assert(expected === "not paused" ? verdict !== "pause" : verdict === expected, verdict);
    });
  }

  Deno.test(`in ${place}, one run at each prompt is no loop, and repeats within a turn still are`, async () => {
    for (const host of HOSTS) {
      await using it = await scene(place, host);
      const turn = async () => {
        await it.session.prompt("Run the tests");
        await it.redTest();
        await it.session.stop();
      };
      assert.notEqual(await it.after(7, turn), "pause", host);
      assert.equal(await it.after(5, () => it.redTest()), "pause", host);
    }
  });
}

Deno.test("a check on files that it has not run on is no repeat, whoever changed them", async () => {
  await using it = await scene("a project");
  const onFiles = (content) => {
    it.project.write({ "src/a": `${content}` });
    return it.redTest();
  };
  assert.notEqual(await it.after(8, onFiles), "pause");
  assert.equal(await it.after(6, (round) => onFiles(round % 2)), "pause");
});
