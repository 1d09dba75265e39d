// A session that began under the last release goes on under this program.
import assert from "node:assert/strict";
import { runToEnd } from "../../scripts/driver/command.ts";
import { assertSentBack, assertSilent, ONE_CHECK, statusOf } from "../support/check_outcomes.ts";
import { checkedProject } from "../support/checked_project.ts";
import { isWindows } from "../support/program.ts";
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
