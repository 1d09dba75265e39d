import assert from "node:assert/strict";
import { watch } from "node:fs";
import { Postgres } from "../../scripts/driver/postgres.ts";
import { seededRandom } from "../../scripts/driver/random.ts";
import { isInPostgres, loadSetup } from "../../src/config/setup.ts";
import { databasePathOf, nameFor, wordKeyOf } from "../../src/config/state_directory.ts";
import { operationStreams } from "../../src/domain/operations/journal.ts";
import { HOOK_HOSTS } from "../../src/hosts/hosts.ts";
import { keyOfGuardedCall } from "../../src/hooks/context.ts";
import { sleep } from "../../src/platform/clock.ts";
import { eachStream } from "../../src/store/streams.ts";
import { ProjectFiles } from "../../src/workflows/checks/project_files.ts";
import { scanned, statusesOf } from "../../src/workflows/checks/statuses.ts";
import { findProject } from "../../src/workflows/projects/project.ts";
import { openWorkspace as openInProcess } from "../../src/workspace/workspace.ts";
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
/** On each engine. */
const KILLS = 20 * SCALE;

const countOf = async ({ store }, table, kind) => {
  const { rows } = await store.read(({ db }) => {
    const all = db.selectFrom(table).select(db.fn.countAll().as("rows"));
    return (kind ? all.where("kind", "=", kind) : all).executeTakeFirst();
  });
  return rows;
};

/** What a shot may wait for. Each grows when that has happened. */
const COUNTS = {
  "at a write": (workspace) => countOf(workspace, "events"),
  "at a reservation": (workspace) => countOf(workspace, "streams", operationStreams.name),
};

/**
 * Runs hooks and shoots at most of them. Most of a hook's life is the runtime's start, so a timed shot aims at the end.
 * Time alone would hardly ever hit a commit, so other shots wait for the next write to the store, whoever makes it,
 * or for the next reservation to be committed.
 */
class Killer {
  kills = 0;
  hooks = 0;
  /** The events whose hooks were killed. */
  killed = new WeakSet();
  #aimMs = 300;

  constructor(readonly project) {}

  /** Undefined if the hook gave no answer. */
  async answerTo(host, event, random, mayReserve) {
    const { home, where, workspace } = this.project;
    const aims = ["timed", "at a write", "none", ...mayReserve ? ["at a reservation", "at a reservation", "none"] : []];
    const aim = aims[Math.floor(random() * aims.length)];
    const shot = new AbortController();
    const before = await COUNTS[aim]?.(workspace);
    const shootWhenItGrows = async () => {
      while (!shot.signal.aborted && await COUNTS[aim](workspace) === before) await sleep(2);
      shot.abort();
    };
    let watcher, polling;
    const timer = setTimeout(() => {
      if (aim === "timed") shot.abort();
      else if (aim === "at a write" && !isInPostgres(workspace.setup)) {
        watcher = watch(`${databasePathOf(home)}-wal`, () => shot.abort());
      } else if (aim !== "none") polling = shootWhenItGrows();
    }, this.#aimMs * (aim === "timed" ? 0.7 + 0.6 * random() : 0.5 + 0.4 * random()));
    const { answer, stderr, wasKilled } = await hookKilledBy(shot.signal, where, host, event);
    clearTimeout(timer);
    watcher?.close();
    shot.abort();
    await polling;
    this.hooks++;
    if (wasKilled) {
      this.kills++;
      this.killed.add(event);
    } else if (!answer) assert.match(stderr, /^STORE_BUSY/);
    // This settles where half of the timed shots come before the answer, however fast the machine is.
    if (aim === "timed") this.#aimMs *= answer ? 0.87 : 1.15;
    return answer;
  }
}

/** A host's session that remembers its latest event, and the answer if one came. */
function sessionUnderFire({ killer }, root, random, { isGuarded = false } = {}) {
  const session = new SimulatedSession(HOSTS[Math.floor(random() * HOSTS.length)], root, async (host, event) => {
    const mayReserve = isGuarded && !session.latest;
    session.latest = { event, answer: await killer.answerTo(host, event, random, mayReserve) };
    return session.latest.answer ?? {};
  });
  return session;
}

const operationsOf = ({ project }) =>
  project.workspace.store.read((tx) => Array.fromAsync(eachStream(tx, operationStreams)));

const attemptOf = async (world, key) =>
  (await operationsOf(world)).find(({ state }) => state.reserved.guard.call === key);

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
  const session = sessionUnderFire(world, project.root, random, { isGuarded: true });
  // All agents want the same few calls, which change as the run goes on.
  const [script, target] = [["deploy", "migrate", undefined][Math.floor(random() * 3)], Math.floor(killer.hooks / 40)];
  const name = `${script ?? "invoice"} ${target}`;
  const call = script
    ? session.shellCall(`./${script}.sh ${target}`)
    : session.mcpCall("billing-eu", "send_invoice", { target });
  const { denial } = await session.before(call);
  const event = HOOK_HOSTS[session.host].read(session.latest.event);
  const plain = keyOfGuardedCall(event, event.call);
  const key = event.call.id === undefined ? nameFor(wordKeyOf(project.home).secret, plain) : plain;
  namesOfCalls.set(key, name);
  if (denial) {
    world.denials++;
    return await askPerson(world, denial, random);
  }

  const reservation = await attemptOf(world, key);
  const run = { name, ref: reservation?.id };
  if (session.latest.answer) {
    assert(reservation, `${name} was allowed with no reservation`);
    allowed.push(run);
  } else {
    if (reservation && killer.killed.has(session.latest.event)) world.reservedUnanswered++;
    // Either the host died with its hook, or it takes the silence as leave to go on.
    if (random() < 0.5) return;
    if (!reservation) world.unreserved.add(key);
  }
  const exitCode = script && random() < 0.3 ? 1 : 0;
  await (script ? session.exited(call, exitCode) : session.answered(call));
  if (!session.latest.answer) return;
  const recorded = reservation ?? await attemptOf(world, key);
  assert(recorded, `${name} ran with no reservation, and its end left no record`);
  world.endings.set(recorded.id, exitCode === 0 ? "succeeded" : "failed");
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

async function soak(settings) {
  await using files = await guardedProject();
  const workspace = openInProcess(await loadSetup({ workspace: files.home, settings }));
  await using _ = { [Symbol.asyncDispose]: () => workspace.store.close() };
  const options = settings ? ["--settings", settings] : [];
  const project = { ...files, workspace, where: [...files.where, ...options] };
  await using server = await openWorkspace(project.home, ...options);
  const world = {
    project,
    server,
    onboarded: await agentOn(server, "ada"),
    killer: new Killer(project),
    /** What each guarded call was, by the key that its reservation has. */
    namesOfCalls: new Map(),
    allowed: [],
    /** The keys of calls that a host ran though their hooks had died before reserving. Their ends put them on record. */
    unreserved: new Set(),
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
  const hasSeenAll = () => endings.size && checkRuns.size && tasks.length && released.size && world.reservedUnanswered;
  const isOver = () => killer.kills >= KILLS * (hasSeenAll() ? 1 : 10);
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
  const reserved = operations.filter(({ state }) => !world.unreserved.has(state.reserved.guard.call));
  const attemptsByCall = Map.groupBy(reserved, ({ state }) => namesOfCalls.get(state.reserved.guard.call));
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
  assert(world.reservedUnanswered > 0, "no kill fell between reserving and answering");
  assert(hasSeenAll());
  console.log(
    `${killer.kills} of ${killer.hooks} hooks killed, ${world.reservedUnanswered} between reserving and answering`,
  );
  console.log(
    `${allowed.length} guarded calls allowed, ${world.denials} denied, ${released.size} released by a person`,
  );
  console.log(`${endings.size} endings, ${checkRuns.size} check runs and ${tasks.length} tasks acknowledged`);
}

const CLAIM =
  `${KILLS} kills among the hooks of ${AGENTS} agents allow no guarded call twice, and lose nothing acknowledged`;

Deno.test(`on SQLite, ${CLAIM}`, { ignore: isWindows }, () => soak());

Deno.test(`on PostgreSQL, ${CLAIM}`, { ignore: isWindows }, async () => {
  await using postgres = await (await Postgres.create()).start();
  await soak(postgres.settings("soak"));
});
