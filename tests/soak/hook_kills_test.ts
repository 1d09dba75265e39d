import assert from "node:assert/strict";
import { watch } from "node:fs";
import { seededRandom } from "../../scripts/driver/random.ts";
import { databasePathOf } from "../../src/config/state_directory.ts";
import { operationStreams } from "../../src/domain/operations/journal.ts";
import { HOOK_HOSTS } from "../../src/hosts/hosts.ts";
import { keyOfGuardedCall } from "../../src/hooks/context.ts";
import { eachStream } from "../../src/store/streams.ts";
import { ProjectFiles } from "../../src/workflows/checks/project_files.ts";
import { scanned, statusesOf } from "../../src/workflows/checks/statuses.ts";
import { findProject } from "../../src/workflows/projects/project.ts";
import { CHECKS } from "../support/checked_project.ts";
import { agentOn } from "../support/governance.ts";
import { guardedProject, refIn } from "../support/guarded_project.ts";
import { hookKilledBy } from "../support/killed_hook.ts";
import { cli, cliJson, isWindows, openWorkspace, scratch } from "../support/program.ts";
import { SCALE, SEED } from "../support/random.ts";
import { HOSTS, SimulatedSession, writeFiles } from "../support/simulated_host.ts";
import { tasksOn } from "../support/tasks.ts";
import { settleTally } from "./tally.ts";

const AGENTS = 4;
const KILLS = 40 * SCALE;

/**
 * Runs hooks and shoots at most of them. Most of a hook's life is the runtime's start, so a timed shot aims at the end.
 * Time alone would hardly ever hit a commit, so other shots wait for the next write to the store, whoever makes it.
 */
class Killer {
  kills = 0;
  hooks = 0;
  #aimMs = 300;

  constructor(readonly project) {}

  /** Undefined if the hook gave no answer. */
  async answerTo(host, event, random) {
    const { home, where } = this.project;
    const aim = ["timed", "at a write", "none"][Math.floor(random() * 3)];
    const shot = new AbortController();
    let watcher;
    const timer = setTimeout(() => {
      if (aim === "timed") shot.abort();
      if (aim === "at a write") watcher = watch(`${databasePathOf(home)}-wal`, () => shot.abort());
    }, this.#aimMs * (aim === "timed" ? 0.7 + 0.6 * random() : 0.5 + 0.4 * random()));
    const { answer, stderr, wasKilled } = await hookKilledBy(shot.signal, where, host, event);
    clearTimeout(timer);
    watcher?.close();
    this.hooks++;
    if (wasKilled) this.kills++;
    else if (!answer) assert.match(stderr, /^STORE_BUSY/);
    // This settles where half of the timed shots come before the answer, however fast the machine is.
    if (aim === "timed") this.#aimMs *= answer ? 0.87 : 1.15;
    return answer;
  }
}

/** A host's session that remembers its latest event, and the answer if one came. */
function sessionUnderFire({ killer }, root, random) {
  const session = new SimulatedSession(HOSTS[Math.floor(random() * HOSTS.length)], root, async (host, event) => {
    session.latest = { event, answer: await killer.answerTo(host, event, random) };
    return session.latest.answer ?? {};
  });
  return session;
}

const operationsOf = ({ project }) =>
  project.workspace.store.read((tx) => Array.fromAsync(eachStream(tx, operationStreams)));

/** A person mostly settles what is in doubt, and sometimes lets a call run again. Another may have been quicker. */
async function askPerson({ project, released }, denial, random) {
  const isInDoubt = denial.startsWith("RECONCILIATION_REQUIRED_NO_REINVOKE");
  if (!isInDoubt) assert.match(denial, /^(OPERATION_ALREADY_RAN|STORE_BUSY)/);
  if (denial.startsWith("STORE_BUSY") || random() > (isInDoubt ? 0.8 : 0.3)) return;
  const [ref, outcome] = [refIn(denial), random() < 0.5 ? "happened" : "did-not-happen"];
  const words = isInDoubt ? ["resolve", ref, "--outcome", outcome, "--note", "I looked"] : ["allow", ref];
  const { code, stderr } = await cli("operations", ...words, ...project.where);
  if (code !== 0) assert.match(stderr, /^(OPERATION_NOT_UNCERTAIN|STORE_BUSY|INVALID_ARGUMENTS: .* tried again since)/);
  else if (!words.includes("happened")) released.add(ref);
}

async function guardedCall(world, { random }) {
  const { project, killer, namesOfCalls, allowed } = world;
  const session = sessionUnderFire(world, project.root, random);
  // All agents want the same few calls, which change as the run goes on.
  const [script, target] = [["deploy", "migrate", undefined][Math.floor(random() * 3)], Math.floor(killer.hooks / 40)];
  const name = `${script ?? "invoice"} ${target}`;
  const call = script
    ? session.shellCall(`./${script}.sh ${target}`)
    : session.mcpCall("billing-eu", "send_invoice", { target });
  const { denial } = await session.before(call);
  const event = HOOK_HOSTS[session.host].read(session.latest.event);
  const key = keyOfGuardedCall(event, event.call);
  namesOfCalls.set(key, name);
  if (denial) {
    world.denials++;
    return await askPerson(world, denial, random);
  }

  const reservation = (await operationsOf(world)).find(({ state }) => state.reserved.guard.call === key);
  const run = { name, ref: reservation?.id };
  if (session.latest.answer) {
    assert(reservation, `${name} was allowed with no reservation`);
    allowed.push(run);
  } else {
    if (reservation) world.reservedUnanswered++;
    // Either the host died with its hook, or it takes the silence as leave to go on.
    if (random() < 0.5) return;
  }
  const exitCode = script && random() < 0.3 ? 1 : 0;
  await (script ? session.exited(call, exitCode) : session.answered(call));
  if (session.latest.answer && reservation) world.endings.set(run.ref, exitCode === 0 ? "succeeded" : "failed");
}

/** The check is flaky, so one content of the files sees both results. */
async function checkRun(world, agent) {
  const { home, workspace } = world.project;
  const { random, root } = agent;
  if (random() < 0.6) {
    writeFiles(root, { "src/code": crypto.randomUUID() });
    agent.hasExitedZero = false;
  }
  const session = sessionUnderFire(world, root, random);
  const [call, exitCode] = [session.shellCall("npm test"), random() < 0.5 ? 0 : 1];
  await session.before(call);
  const wasStartSeen = session.latest.answer !== undefined;
  await session.exited(call, exitCode);
  agent.hasExitedZero ||= exitCode === 0;

  const subject = scanned(new ProjectFiles(home), await findProject(home, root));
  const [{ state, run }] = await workspace.store.read((tx) => statusesOf(tx, subject));
  assert(state !== "passed" || agent.hasExitedZero, "a check passed with no exit code 0 on these files");
  if (!wasStartSeen || !session.latest.answer) return;
  assert.equal(state, exitCode === 0 ? "passed" : "failed");
  assert(!world.checkRuns.has(run.id), "an earlier run stands for this one");
  world.checkRuns.add(run.id);
}

async function taskCall(world, { random, root }) {
  const session = sessionUnderFire(world, root, random);
  const title = `task-${crypto.randomUUID()}`;
  const call = session.mcpCall("packr", "task", { action: "add", title });
  await session.before(call);
  if (!session.latest.answer) return;
  const { updatedInput, tool_input } = session.latest.answer.hookSpecificOutput ?? {};
  // Codex's hooks cannot add a proof to a call, so there the model gives its own.
  const { client_session_id } = session.host === "codex" ? world.onboarded : updatedInput ?? tool_input;
  await tasksOn(world.server, { client_session_id }).add({ title });
  world.tasks.push(title);
  await session.answered(call);
}

const STEPS = [guardedCall, guardedCall, guardedCall, guardedCall, checkRun, checkRun, taskCall];

Deno.test({
  name: `${KILLS} kills among the hooks of ${AGENTS} agents allow no guarded call twice, and lose nothing acknowledged`,
  ignore: isWindows,
}, async () => {
  await using project = await guardedProject();
  await using server = await openWorkspace(project.home);
  const world = {
    project,
    server,
    onboarded: await agentOn(server, "ada"),
    killer: new Killer(project),
    /** What each guarded call was, by the key that its reservation has. */
    namesOfCalls: new Map(),
    allowed: [],
    /** The references that a person let run again. */
    released: new Set(),
    /** These three hold what was acknowledged. */
    endings: new Map(),
    checkRuns: new Set(),
    tasks: [],
    denials: 0,
    reservedUnanswered: 0,
  };
  const { killer, namesOfCalls, allowed, released, endings, checkRuns, tasks } = world;
  // A short run goes on until it has seen one of everything, within reason.
  const hasSeenAll = () => endings.size && checkRuns.size && tasks.length && released.size;
  const isOver = () => killer.kills >= KILLS * (hasSeenAll() ? 1 : 5);
  const results = await Promise.allSettled(Array.from({ length: AGENTS }, async (_, index) => {
    // Each runs its checks in a project of its own, so that it knows what their state must be.
    const agent = { random: seededRandom(SEED + index), root: scratch(), hasExitedZero: false };
    writeFiles(agent.root, { "packr.jsonc": { checks: { test: CHECKS.test } }, "tests/one.js": "1" });
    while (!isOver()) await STEPS[Math.floor(agent.random() * STEPS.length)](world, agent);
  }));
  for (const result of results) if (result.status === "rejected") throw result.reason;

  assert.deepEqual((await cliJson("journal", "verify", ...project.where)).faults, []);
  const operations = await operationsOf(world);
  const stateOf = (ref) => operations.find(({ id }) => id === ref)?.state;
  const exported = (await cli("journal", "export", ...project.where)).stdout;
  const attemptsByCall = Map.groupBy(operations, ({ state }) => namesOfCalls.get(state.reserved.guard.call));
  // Each allowed answer has a reservation of its own, so a bound on reservations is the stricter one.
  const isTooMany = (attempts) => attempts.length > 1 + attempts.filter(({ id }) => released.has(id)).length;
  settleTally({
    kills: killer.kills,
    acknowledged: allowed.length + endings.size + checkRuns.size + tasks.length,
    lost: [
      ...allowed.filter(({ ref }) => !stateOf(ref)),
      ...[...endings].filter(([ref, outcome]) => stateOf(ref)?.ended?.outcome !== outcome),
      ...[...checkRuns, ...tasks].filter((mark) => !exported.includes(mark)),
    ],
    operations: allowed.length,
    runTwice: [...attemptsByCall].filter(([, attempts]) => isTooMany(attempts)).map(([name]) => name),
  });
  assert(hasSeenAll());
  console.log(
    `${killer.kills} of ${killer.hooks} hooks killed, ${world.reservedUnanswered} between reserving and answering`,
  );
  console.log(
    `${allowed.length} guarded calls allowed, ${world.denials} denied, ${released.size} released by a person`,
  );
  console.log(`${endings.size} endings, ${checkRuns.size} check runs and ${tasks.length} tasks acknowledged`);
});
