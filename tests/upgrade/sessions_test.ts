// A session that began under the last release goes on under this program.
import assert from "node:assert/strict";
import { runToEnd } from "../../scripts/driver/command.ts";
import { assertSentBack, assertSilent, ONE_CHECK, statusOf } from "../support/check_outcomes.ts";
import { checkedProject } from "../support/checked_project.ts";
import { guardedProject, ONCE, refIn } from "../support/guarded_project.ts";
import { cli, cliJson, isWindows } from "../support/program.ts";
import { HOSTS, SimulatedSession, throughProgram } from "../support/simulated_host.ts";
import { buildReleased } from "./released.ts";

/** The last release that kept a session in many small files. */
const released = await buildReleased("f8d79cc");

const RULES = { ...ONE_CHECK, once: { deploy: { command: "./deploy.sh" } } };

const throughReleased = (where) => async (host, event) => {
  const launch = released.launch("hook", "--host", host, ...where);
  const { code, stdout, stderr } = await runToEnd(launch, JSON.stringify(event));
  assert.equal(code, 0, stderr);
  return JSON.parse(stdout);
};

function test(name, hosts, fn) {
  for (const host of hosts) {
    Deno.test(`${host}: ${name}`, { ignore: isWindows || !released }, async () => {
      await using project = await checkedProject(RULES, { "deploy.sh": "#!/bin/sh\n" });
      const { root, where } = project;
      const session = new SimulatedSession(host, root, throughReleased(where));
      await session.start();
      await session.prompt();
      const upgrade = () => session.deliver = throughProgram(where);
      await fn({ project, session, upgrade, state: async () => (await statusOf(root, where)).state });
    });
  }
}

const ONE_HOST = ["claude-code"];

test("it keeps its rules, though the file was removed", ONE_HOST, async ({ project, session, upgrade }) => {
  await session.shell("./deploy.sh prod");
  project.remove("packr.jsonc");
  upgrade();
  assert.match((await session.shell("./deploy.sh prod")).denial, /^OPERATION_ALREADY_RAN/);
  await session.write("src/code", "new");
  await assertSentBack(session.stop());
});

test("an edit by a tool before the upgrade sends it back after it", ONE_HOST, async ({ session, upgrade }) => {
  await session.write("src/code", "new");
  upgrade();
  await assertSentBack(session.stop());
});

test("an edit by a line before the upgrade sends it back after it", ONE_HOST, async ({ session, upgrade }) => {
  await session.shell("echo new > src/code");
  upgrade();
  await assertSentBack(session.stop());
});

test("a turn that changed nothing is left alone", ONE_HOST, async ({ session, upgrade }) => {
  await session.shell("touch src/test");
  upgrade();
  await assertSilent(session.stop());
});

test("a check that started before and ended after counts", HOSTS, async ({ session, upgrade, state }) => {
  await session.write("src/code", "new");
  await session.shell("npm test", { last: upgrade });
  assert.equal(await state(), "passed");
  await assertSilent(session.stop());
});

test("an edit during such a check is seen", ONE_HOST, async ({ project, session, upgrade, state }) => {
  await session.shell("npm test", { first: upgrade, last: () => project.write({ "src/test": "1" }) });
  assert.equal(await state(), "unknown");
});

test("a deploy that was reserved before and ended after is settled", HOSTS, async ({ session, upgrade }) => {
  await session.shell("./deploy.sh prod", { last: upgrade });
  assert.match((await session.shell("./deploy.sh prod")).denial, /^OPERATION_ALREADY_RAN.*it succeeded/s);
  assert.equal((await session.shell("./deploy.sh staging")).denial, undefined);
});

test("an earlier pass stands until its files change", ONE_HOST, async ({ project, session, upgrade, state }) => {
  await session.write("src/code", "new");
  await session.shell("npm test");
  upgrade();
  assert.equal(await state(), "passed");
  await assertSilent(session.stop());
  project.write({ "src/code": "newer" });
  assert.equal(await state(), "stale");
});

test("it is not sent back twice in one turn, and is in the next", ONE_HOST, async ({ session, upgrade }) => {
  await session.write("src/code", "new");
  await assertSentBack(session.stop());
  upgrade();
  const { sentBack, person } = await session.stop();
  assert.equal(sentBack, undefined);
  assert.match(person, /unverified/);
  await session.prompt();
  await session.write("src/code", "newer");
  await assertSentBack(session.stop());
});

const ALREADY_RAN = /^OPERATION_ALREADY_RAN/;
const STILL_OPEN = /^RECONCILIATION_REQUIRED_NO_REINVOKE/;

/** `old` is a session under the release, and `later` starts one under this program. */
function onceTest(name, once, fn, hosts = ONE_HOST) {
  for (const host of hosts) {
    Deno.test(`${host}: once: ${name}`, { ignore: isWindows || !released }, async () => {
      await using project = await guardedProject(once);
      const old = await project.session(host, throughReleased(project.where));
      await fn({ project, old, later: () => project.session(host) });
      assert.deepEqual((await cliJson("journal", "verify", ...project.where)).faults, []);
    });
  }
}

const invoice = (session, customer) => session.mcpCall("billing-eu", "send_invoice", { customer, lines: [1, 2] });

onceTest("finished commands and tools are denied, and others run", ONCE, async ({ project, old, later }) => {
  const lines = ["./deploy.sh prod --tag=v1", "./deploy.sh bad", "cd src && STAGE=2 bash ../deploy.sh 'a b' | cat"];
  for (const line of lines) await old.shell(line);
  const call = invoice(old, "ada");
  await old.before(call);
  await old.answered(call);
  const session = await later();
  for (const line of lines) assert.match((await session.shell(line)).denial, ALREADY_RAN, line);
  assert.match((await session.before(invoice(session, "ada"))).denial, ALREADY_RAN);
  assert.equal((await session.before(invoice(session, "bob"))).denial, undefined);
  assert.equal((await session.shell("./deploy.sh staging")).denial, undefined);
  assert.equal(project.runs().length, 4);
}, HOSTS);

onceTest("open calls hold up their rules until they are resolved", ONCE, async ({ project, old, later }) => {
  await old.before(old.shellCall("./deploy.sh prod"));
  await old.before(invoice(old, "ada"));
  const session = await later();
  assert.match((await session.shell("./deploy.sh staging")).denial, STILL_OPEN);
  const calls = [[() => session.shellCall("./deploy.sh prod"), "happened"], [
    () => invoice(session, "ada"),
    "did-not-happen",
  ]];
  for (const [call, outcome] of calls) {
    const { denial } = await session.before(call());
    assert.match(denial, STILL_OPEN);
    await cli("operations", "resolve", refIn(denial), "--outcome", outcome, "--note", "I looked", ...project.where);
    assert.match((await session.before(call())).denial ?? "free", outcome === "happened" ? ALREADY_RAN : /^free/);
  }
});

for (const files of [undefined, ["src/**"]]) {
  const once = { deploy: { command: "./deploy.sh", per: "files", files } };
  onceTest(`a run on ${files ?? "all files"} is denied until they change`, once, async ({ project, old, later }) => {
    project.write({ "after.sh": "echo done > src/log" });
    await old.shell("./deploy.sh prod");
    const session = await later();
    assert.match((await session.shell("./deploy.sh prod")).denial, ALREADY_RAN);
    project.remove("src/log");
    assert.match((await session.shell("./deploy.sh prod")).denial, ALREADY_RAN);
    project.write({ "src/code": "new" });
    assert.equal((await session.shell("./deploy.sh prod")).denial, undefined);
    assert.match((await session.shell("./deploy.sh prod")).denial, ALREADY_RAN);
  });
}

onceTest("an allowance that was used stays used, and another is good once", ONCE, async ({ project, old, later }) => {
  for (const line of ["./deploy.sh used", "./deploy.sh unused"]) {
    await old.shell(line);
    const { code, stderr } = await released.cli(
      "operations",
      "allow",
      refIn((await old.shell(line)).denial),
      ...project.where,
    );
    assert.equal(code, 0, stderr);
  }
  await old.shell("./deploy.sh used");
  const session = await later();
  const { denial } = await session.shell("./deploy.sh used");
  assert.match(denial, ALREADY_RAN);
  await cli("operations", "allow", refIn(denial), ...project.where);
  for (const line of ["./deploy.sh used", "./deploy.sh unused"]) {
    assert.equal((await session.shell(line)).denial, undefined);
    assert.match((await session.shell(line)).denial, ALREADY_RAN);
  }
  assert.equal(project.runs().length, 5);
});

onceTest("calls are denied after their rules are renamed", ONCE, async ({ project, old, later }) => {
  await old.shell("./deploy.sh prod");
  await old.before(old.shellCall("./migrate.sh up"));
  const call = invoice(old, "ada");
  await old.before(call);
  await old.answered(call);
  project.write({ "packr.jsonc": { once: { ship: ONCE.deploy, schema: ONCE.migrate, bill: ONCE.invoice } } });
  const session = await later();
  assert.match((await session.shell("./deploy.sh prod")).denial, /^OPERATION_ALREADY_RAN: The rule "ship"/);
  assert.match((await session.shell("./migrate.sh up")).denial, STILL_OPEN);
  assert.match((await session.before(invoice(session, "ada"))).denial, ALREADY_RAN);
  assert.equal((await session.shell("./deploy.sh staging")).denial, undefined);
});

const BY_FILES = { ...ONCE, deploy: { command: "./deploy.sh", per: "files" } };

onceTest("calls in flight are settled by their ends, and recorded once", BY_FILES, async ({ project, old }) => {
  const [command, tool] = [old.shellCall("./deploy.sh prod"), invoice(old, "ada")];
  for (const call of [command, tool]) await old.before(call);
  project.write({ "deploy.log": "done" });
  old.deliver = throughProgram(project.where);
  // Hooks that are installed twice report each end twice. With no ID, a second end is that of a second run.
  for (let report = 0; report < (command.tool_use_id ? 2 : 1); report++) {
    await old.exited(command, 0);
    await old.answered(tool);
  }
  assert.equal((await project.operations()).length, 2);
  for (const call of [old.shellCall("./deploy.sh prod"), invoice(old, "ada")]) {
    assert.match((await old.before(call)).denial, /^OPERATION_ALREADY_RAN.*it succeeded/s);
  }
  project.write({ "src/code": "new" });
  assert.equal((await old.shell("./deploy.sh prod")).denial, undefined);
}, HOSTS);
