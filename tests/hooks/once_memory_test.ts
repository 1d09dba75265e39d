// A once rule does not forget what ran, and leads to no dead end.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../src/platform/digest.ts";
import { bashTest as test, exported } from "../support/check_outcomes.ts";
import { commitAll, git } from "../support/git.ts";
import { guardedProject, ONCE, refIn } from "../support/guarded_project.ts";
import { pretend } from "../support/once_tables.ts";
import { cli, cliJson, scratch } from "../support/program.ts";
import { HOSTS, inProcess, SimulatedSession, throughProgram, writeFiles } from "../support/simulated_host.ts";

const RAN = /^OPERATION_ALREADY_RAN/;
const OPEN = /^RECONCILIATION_REQUIRED/;
const PER_FILES = { deploy: { ...ONCE.deploy, per: "files" } };

async function sessionIn(project, folder) {
  const session = new SimulatedSession("claude-code", folder, inProcess(project.workspace));
  await session.start();
  return session;
}

/** The deploy has succeeded, and the migration's end was never seen. */
async function withHistory(project) {
  const session = await project.session("claude-code");
  await pretend(session, "./deploy.sh prod");
  await session.before(session.shellCall("./migrate.sh"));
  return session;
}

async function assertRemembered(session, prefix = ".") {
  assert.match(await pretend(session, `${prefix}/deploy.sh prod`) ?? "It ran", RAN);
  assert.match(await pretend(session, `${prefix}/migrate.sh other`) ?? "It ran", OPEN);
}

test("what ran holds after its rule is renamed, in that session and the next", async () => {
  await using project = await guardedProject();
  const session = await withHistory(project);
  project.write({
    "packr.jsonc": { once: { ship: { command: ["make ship", "bash deploy.sh"] }, schema: ONCE.migrate } },
  });
  await assertRemembered(session);
  await assertRemembered(await project.session("codex"));
});

test("what ran holds after the project is moved, copied away or cloned", async () => {
  const ways = {
    renamed: (from, to) => Deno.renameSync(from, to),
    copied(from, to) {
      cpSync(from, to, { recursive: true });
      Deno.removeSync(from, { recursive: true });
    },
    cloned: (from, to) => git(from, "clone", "-q", ".", to),
  };
  for (const [way, move] of Object.entries(ways)) {
    for (const isInGit of way === "cloned" ? [true] : [true, false]) {
      await using project = await guardedProject();
      if (isInGit) commitAll(project.root);
      await withHistory(project);
      const there = join(scratch(), "there");
      move(project.root, there);
      await assertRemembered(await sessionIn(project, there));
    }
  }
});

test("the rules of every enclosing file hold", async () => {
  await using project = await guardedProject(ONCE, { "web/packr.jsonc": { once: { push: { command: "git push" } } } });
  await withHistory(project);
  const session = await sessionIn(project, join(project.root, "web"));
  await assertRemembered(session, "..");
  await pretend(session, "git push");
  assert.match(await pretend(session, "git push"), RAN);
});

test("a rule holds at once, outlives its file, and ends when a new session reads a file without it", async () => {
  await using project = await guardedProject({});
  const session = await project.session("claude-code");
  project.write({ "packr.jsonc": { once: ONCE } });
  await pretend(session, "./deploy.sh prod");
  await session.before(session.shellCall("./migrate.sh"));
  await assertRemembered(session);
  await new Promise((resolve) => setTimeout(resolve, 15));
  project.write({ "packr.jsonc": {} });
  await assertRemembered(session);
  project.remove("packr.jsonc");
  await assertRemembered(await project.session("codex"));
  project.write({ "packr.jsonc": {} });
  assert.equal(await pretend(await project.session("codex"), "./deploy.sh prod"), undefined);
});

test("after per or files changes, earlier calls count as made on the files that are present then", async () => {
  for (const isEditedFirst of [true, false]) {
    await using project = await guardedProject();
    await pretend(await project.session("codex"), "./deploy.sh");
    for (const [round, more] of [{}, { files: ["src/**"] }].entries()) {
      project.write({ "packr.jsonc": { once: { deploy: { ...PER_FILES.deploy, ...more } } } });
      const session = await project.session("codex");
      if (!isEditedFirst) assert.match(await pretend(session, "./deploy.sh"), /counts as made on these/);
      await session.write("src/app", `${round}`);
      assert.equal(await pretend(session, "./deploy.sh"), undefined);
    }
    project.write({ "packr.jsonc": { once: ONCE } });
    project.write({ "src/app": "new" });
    assert.match(await pretend(await project.session("codex"), "./deploy.sh"), RAN);
  }
});

test("a crash that is resolved as happened holds whatever the run wrote, and no longer than those files", async () => {
  for (const isEditedFirst of [true, false]) {
    await using project = await guardedProject(PER_FILES);
    const session = await project.session("claude-code");
    await session.before(session.shellCall("./deploy.sh"));
    project.write({ "deploy.log": "half" });
    const ref = refIn(await pretend(session, "./deploy.sh"));
    await cliJson("operations", "resolve", ref, "--outcome", "happened", "--note", "It is live", ...project.where);
    if (!isEditedFirst) assert.match(await pretend(session, "./deploy.sh"), RAN);
    await session.write("src/app", "1");
    assert.equal(await pretend(session, "./deploy.sh"), undefined);
  }
});

test("in a checkout, files that Git does not track make no new call", async () => {
  await using project = await guardedProject(PER_FILES);
  commitAll(project.root);
  const session = await project.session("claude-code");
  await pretend(session, "./deploy.sh");
  project.write({ "notes.txt": "later" });
  assert.match(await pretend(session, "./deploy.sh"), /only files that Git does not track/);
  git(project.root, "add", "notes.txt");
  assert.equal(await pretend(session, "./deploy.sh"), undefined);
});

test("a record that git clean removed is noticed, until a person starts afresh", async () => {
  await using project = await guardedProject();
  commitAll(project.root);
  const where = ["--workspace", project.root];
  const session = new SimulatedSession("claude-code", project.root, throughProgram(where));
  await pretend(session, "./deploy.sh");
  git(project.root, "clean", "-qxfd");
  assert.match(await pretend(session, "./deploy.sh"), /^STORE_DAMAGED.*start-afresh/s);
  assert.equal(await pretend(session, "ls"), undefined);
  assert.equal((await cli("journal", "start-afresh", ...where)).code, 0);
  assert.equal(await pretend(session, "./deploy.sh"), undefined);
});

for (const host of HOSTS) {
  test(`${host}: a call whose hook before was lost is recorded at its end`, async () => {
    await using project = await guardedProject();
    const session = await project.session(host);
    await session.exited(session.shellCall("./deploy.sh prod"), 0);
    await session.answered(session.mcpCall("billing-eu", "send_invoice", { to: "a" }));
    assert.match(await pretend(session, "./deploy.sh prod"), RAN);
    assert.match((await session.before(session.mcpCall("billing-eu", "send_invoice", { to: "a" }))).denial, RAN);
  });

  test(`${host}: one call that arrives twice denies itself only if it has no ID`, async () => {
    await using project = await guardedProject();
    const session = await project.session(host);
    const call = session.shellCall("./deploy.sh");
    await session.before(call);
    assert.equal((await session.before(call)).denial?.includes("installed twice"), host === "gemini" || undefined);
    await session.exited(call, 0);
    assert.match((await session.before(call)).denial, RAN);
    assert.equal((await project.operations()).length, 1);
  });

  test(`${host}: no digest in an export depends on a secret in a way that a guess could confirm`, async () => {
    const digestsOf = async () => {
      await using project = await guardedProject();
      const session = await project.session(host);
      session.id = "one-known-session";
      await pretend(session, "PIN=1234 ./deploy.sh --password 1234 hunter2");
      const events = (await exported(project.where)).map(({ event }) => event);
      assert.doesNotMatch(JSON.stringify(events), /hunter2|"1234"/);
      const { guard } = events.find(({ kind }) => kind === "reserved");
      const { step } = events.find(({ kind }) => kind === "tool_call");
      return [step.call, ...guard.readings[0].words.flatMap(({ name, values = [] }) => [name ?? [], values].flat())];
    };
    const [first, second] = [await digestsOf(), await digestsOf()];
    assert(
      first.length > 4 && !first.some((digest) => second.includes(digest) || sha256("hunter2").startsWith(digest)),
    );
  });
}

test("another repository is not held to this one's rule, and this one's worktree is", async () => {
  await using project = await guardedProject({ push: { command: "git push" } });
  commitAll(project.root);
  const [other, nested, worktree] = [scratch(), join(project.root, "vendor"), join(scratch(), "tree")];
  for (const folder of [other, nested]) {
    writeFiles(folder, { "a.txt": "" });
    commitAll(folder);
  }
  git(project.root, "worktree", "add", "-q", worktree);
  const session = await project.session("claude-code");
  await pretend(session, "git push");
  for (const line of [`cd '${other}' && git push`, `git -C '${other}' push`, "git -C vendor push"]) {
    assert.equal(await pretend(session, line), undefined, line);
  }
  assert.match(await pretend(session, `git -C '${worktree}' push`), RAN);
  assert.equal((await project.operations()).length, 1);
});

test("with retry_failed, a failed line may be tried again if the guarded command is its last", async () => {
  await using project = await guardedProject({ deploy: { ...ONCE.deploy, retry_failed: true } });
  const session = await project.session("claude-code");
  const retries = {
    "npm test && ./deploy.sh a": true,
    "./deploy.sh b && npm test": false,
    "true && ./deploy.sh c | cat": false,
  };
  for (const [line, mayRetry] of Object.entries(retries)) {
    await pretend(session, line, 1);
    assert.equal(await pretend(session, line) === undefined, mayRetry, line);
  }
});

test("a run in the background is settled when the host reports its end", async () => {
  await using project = await guardedProject();
  const session = await project.session("claude-code");
  const { finish } = await session.inBackground("./deploy.sh a");
  assert.match(await pretend(session, "./deploy.sh b"), OPEN);
  await finish();
  assert.equal(await pretend(session, "./deploy.sh b"), undefined);
  assert.match(await pretend(session, "./deploy.sh a"), /it succeeded/);
});
