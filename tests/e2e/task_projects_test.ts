// Tasks as the hooks bring them to a session: which project they follow, whose they are, and what was just finished.
import assert from "node:assert/strict";
import { cpSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { commandLine } from "../../src/platform/shell.ts";
import { ONE_CHECK, tasksOfSession } from "../support/check_outcomes.ts";
import { checkedProject } from "../support/checked_project.ts";
import { commitAll, git } from "../support/git.ts";
import { cli, cliJson, launch, scratch } from "../support/program.ts";
import { inProcess, SimulatedSession, throughProgram, writeFiles } from "../support/simulated_host.ts";

function site() {
  const [home, workspace] = [scratch(), scratch()];
  const where = ["--workspace", workspace];
  const at = (name) => join(home, name);
  const sessionIn = (name) => new SimulatedSession("claude-code", at(name), throughProgram(where));
  const briefingIn = async (name) => (await sessionIn(name).start()).agent;
  return {
    at,
    where,
    sessionIn,
    briefingIn,
    offeredIn: async (name) => [...(await briefingIn(name)).matchAll(/^- "(.*?)"/gm)].map(([, id]) => id),
    add: (title, name) => cliJson("mission", "add", title, "--project", at(name), ...where),
    move: (from, to) => Deno.renameSync(at(from), at(to)),
    repository(name, origin = undefined) {
      writeFiles(at(name), { file: crypto.randomUUID() });
      commitAll(at(name));
      if (origin) git(at(name), "remote", "add", "origin", origin);
    },
    /** As in a store from before projects were remembered. */
    forgetProjects() {
      using database = new DatabaseSync(join(workspace, ".packr/journal.db"));
      database.exec("delete from projects");
    },
  };
}

Deno.test("tasks follow a repository by its origin, and no other repository gets them", async () => {
  const { where, at, repository, add, move, offeredIn, sessionIn } = site();
  repository("app", "git@example.com:acme/app.git");
  repository("clone", "https://example.com/acme/app");
  await add("first", "app");
  assert.deepEqual(await offeredIn("clone"), ["first"]);
  move("app", "shop");
  repository("app", "git@example.com:acme/other.git");
  await add("other", "app");
  assert.deepEqual([await offeredIn("app"), await offeredIn("shop")], [["other"], ["first"]]);

  const session = sessionIn("shop");
  await using tasks = await tasksOfSession(session, where);
  assert.equal((await tasks.add({ title: "first" })).mission_id, "first");
  assert.equal((await tasks.start()).mission_id, "first");
  const { agents } = await cliJson("agent", "list", ...where);
  assert.deepEqual([agents[0].project, agents[0].tasks], [at("shop"), ["first"]]);
  assert.match((await cli("agent", "list", ...where)).stdout, /PROJECT +TASK\n.*shop +first\n/);
});

Deno.test("with no origin, tasks follow a renamed folder and its clones, but not a new one in its place", async () => {
  const { at, repository, add, move, offeredIn } = site();
  repository("app");
  mkdirSync(at("plain"));
  await add("first", "app");
  await add("loose", "plain");
  move("app", "shop");
  move("plain", "simple");
  repository("app");
  git(at("."), "clone", "-q", "shop", "clone");
  await add("second", "clone");
  assert.deepEqual(await Promise.all(["app", "shop", "simple"].map(offeredIn)), [[], ["first", "second"], ["loose"]]);

  // The clone's origin now names a folder that holds another repository.
  move("shop", "store");
  move("app", "shop");
  assert.deepEqual([await offeredIn("shop"), await offeredIn("clone")], [[], ["first", "second"]]);
});

Deno.test("tasks with only a path are found from a clone, and a folder that cannot be followed is named", async () => {
  const { at, repository, add, offeredIn, briefingIn, forgetProjects } = site();
  for (const name of ["app", "clone"]) repository(name, "git@example.com:acme/app.git");
  repository("alone");
  await add("first", "app");
  await add("lonely", "alone");
  forgetProjects();
  assert.deepEqual(await offeredIn("clone"), ["first"]);
  assert.doesNotMatch(await briefingIn("app"), /no longer exists/);

  cpSync(at("alone"), at("copy"), { recursive: true });
  Deno.removeSync(at("alone"), { recursive: true });
  assert.match(await briefingIn("copy"), /folder that no longer exists.*\n- in ".*alone", such as "lonely"/);
  cpSync(at("copy"), at("alone"), { recursive: true });
  assert.deepEqual(await offeredIn("alone"), ["lonely"]);
});

Deno.test("a pass in one clone does not finish a task that was done in another", async () => {
  await using project = await checkedProject(ONE_CHECK);
  const { root, where, workspace } = project;
  commitAll(root);
  const clone = join(scratch(), "clone");
  git(root, "clone", "-q", root, clone);
  await (await project.session("claude-code")).shell("npm test");
  await cliJson("mission", "add", "t", "--project", root, "--reviewer", "checks", ...where);
  const session = new SimulatedSession("claude-code", clone, inProcess(workspace));
  await session.start();
  await using tasks = await tasksOfSession(session, where);
  assert.equal((await tasks.start()).mission_id, "t");
  await session.write("src/test", "1");
  await tasks.refused("CHECKS_NOT_PASSED", "finish", { summary: "Done" });
});

Deno.test("mission add from an agent's shell is the agent's, and a person's meanwhile is theirs", async () => {
  const { at, where, repository, sessionIn } = site();
  repository("app");
  const session = sessionIn("app");
  await session.start();
  const add = commandLine(launch("mission", "add", ...where), "posix");
  const byHand = (title) => cliJson("mission", "add", title, ...where);
  assert.equal((await session.shell(`${add} "the first"`, { first: () => byHand("during") })).exitCode, 0);
  await session.shell(`for title in looped; do ${add} "$title"; done`);
  await byHand("afterwards");
  const authors = [];
  for (const id of ["the-first", "looped", "during", "afterwards"]) {
    const { story: [{ who }], project } = await cliJson("mission", "show", id, ...where);
    authors.push([who.split(" ")[0], project]);
  }
  const [agent, person] = [["claude-code", at("app")], ["a", undefined]];
  assert.deepEqual(authors, [agent, agent, person, person]);
});

Deno.test("after compaction the briefing says what the agent has just finished", async () => {
  const { where, repository, sessionIn } = site();
  repository("app");
  const session = sessionIn("app");
  await using tasks = await tasksOfSession(session, where);
  for (const [title, reviewer] of [["first", "self"], ["second", "person"]]) {
    await tasks.start({ title, reviewer });
    await tasks.finish({ summary: "s" });
  }
  await tasks.start({ title: "third" });
  await tasks.release();
  const { agent } = await session.send("SessionStart", { source: "compact" });
  assert.match(agent, /Just finished.*\(2\):\n- "second".*in review, by a person\n- "first".*done/);
  assert.doesNotMatch((await session.start()).agent, /Just finished/);
});
