// Calls that end while another process holds the store's write lock.
import assert from "node:assert/strict";
import { assertSentBack, bashTest as test, exported, ONE_CHECK } from "../support/check_outcomes.ts";
import { checkedProject } from "../support/checked_project.ts";
import { guardedProject } from "../support/guarded_project.ts";
import { lockableStore } from "../support/locked_store.ts";
import { HOSTS } from "../support/simulated_host.ts";

/** The check passes, and then fails on the same files. The store is locked from just before that run's end. */
async function failUnderLock(session, store) {
  await session.shell("npm test");
  const call = session.shellCall("npm test");
  await session.before(call);
  store.lock();
  await session.exited(call, 1);
}

for (const host of HOSTS) {
  test(`${host}: a failure under the lock ends the earlier pass at once, and is recorded at the next event`, async () => {
    await using project = await checkedProject(ONE_CHECK);
    using store = lockableStore(project);
    const session = await project.session(host, store.deliver);
    await failUnderLock(session, store);
    assert.match(await project.state(), /^(failed|unknown)$/);
    store.unlock();
    assert.match(await project.state(), /^(failed|unknown)$/);

    await session.shell("ls");
    assert.equal(await project.state(), "failed");
    await session.shell("npm test");
    assert.equal(await project.state(), "passed");
    const runs = (await exported(project.where)).filter(({ event }) => event.kind === "run");
    assert.deepEqual(runs.map(({ event }) => event.result), ["passed", "failed", "passed"]);
  });
}

test("a failure under the lock holds back another session's deploy, and does not outlast its pass", async () => {
  await using project = await guardedProject({ deploy: { command: "./deploy.sh", requires: ["test"] } });
  using store = lockableStore(project);
  const [session, other] = [await project.session("claude-code", store.deliver), await project.session("gemini")];
  await failUnderLock(session, store);
  store.unlock();
  assert.match((await other.shell("./deploy.sh")).denial ?? "It ran", /^CHECKS_NOT_PASSED/);
  await other.shell("npm test");
  await session.shell("ls");
  assert.equal(await project.state(), "passed");
});

test("a pass under the lock is of the files that it ran on, and not those of the next event", async () => {
  await using project = await checkedProject(ONE_CHECK);
  using store = lockableStore(project);
  const session = await project.session("claude-code", store.deliver);
  await session.shell("npm test", { last: store.lock });
  store.unlock();
  project.write({ "src/test": "1" });
  await session.shell("ls");
  assert.equal(await project.state(), "stale");
  project.write({ "src/test": "0" });
  assert.equal(await project.state(), "passed");
});

test("an edit under the lock still sends the agent back", async () => {
  await using project = await checkedProject(ONE_CHECK);
  using store = lockableStore(project);
  const session = await project.session("claude-code", store.deliver);
  await session.shell("echo 1 > src/test", { last: store.lock });
  store.unlock();
  await assertSentBack(session.stop());
});

test("a deploy that ends under the lock is settled at the next event", async () => {
  await using project = await guardedProject();
  using store = lockableStore(project);
  const session = await project.session("claude-code", store.deliver);
  await session.shell("./deploy.sh prod", { last: store.lock });
  store.unlock();
  await session.shell("ls");
  assert.match((await session.shell("./deploy.sh prod")).denial, /^OPERATION_ALREADY_RAN.*it succeeded/s);
});
