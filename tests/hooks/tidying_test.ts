import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { FOLDER_NOTE, LocalFiles, projectCaches } from "../../src/config/state_directory.ts";
import { Deadline } from "../../src/platform/clock.ts";
import { forgetGoneProjects } from "../../src/workflows/tidying/caches.ts";
import { bashTest, ONE_CHECK } from "../support/check_outcomes.ts";
import { checkedProject } from "../support/checked_project.ts";
import { scratch } from "../support/program.ts";
import { inProcess, SimulatedSession, writeFiles } from "../support/simulated_host.ts";

const GUARDED = { ...ONE_CHECK, once: { deploy: { command: "./deploy.sh" } } };

function age(path, days) {
  const then = new Date(Date.now() - days * 86_400_000);
  Deno.utimeSync(path, then, then);
}

/** A workspace, and sessions on it in other projects. */
async function site() {
  const project = await checkedProject(ONE_CHECK);
  const workspace = project.workspace.setup.root;
  const sessions = new LocalFiles(workspace, "sessions");
  async function sessionIn(root) {
    const session = new SimulatedSession("claude-code", root, inProcess(project.workspace));
    await session.start();
    return session;
  }
  async function visited(rules) {
    const root = scratch();
    writeFiles(root, { "packr.jsonc": JSON.stringify(rules), "deploy.sh": "#!/bin/sh\n" });
    const before = sessions.names();
    await (await sessionIn(root)).shell("./deploy.sh");
    const state = join(sessions.path, sessions.names().find((name) => !before.includes(name)));
    return { root, state, caches: projectCaches(workspace, root) };
  }
  async function twoDaysLater() {
    for (const name of sessions.names()) age(join(sessions.path, name), 2);
    age(join(workspace, ".packr/tidied"), 2);
    await sessionIn(project.root);
  }
  return { ...project, path: workspace, sessionIn, visited, twoDaysLater };
}

bashTest("a deleted project's caches and sessions go within a day, and no other's", async () => {
  await using here = await site();
  const [gone, kept] = [await here.visited(ONE_CHECK), await here.visited(ONE_CHECK)];
  const present = ({ caches, state }) => [caches.path, state].map(existsSync);
  Deno.removeSync(gone.root, { recursive: true });
  age(kept.caches.path, 90);
  await here.sessionIn(here.root);
  assert.deepEqual(present(gone), [true, true]);
  await here.twoDaysLater();
  assert.deepEqual([present(gone), present(kept)], [[false, false], [true, true]]);
});

bashTest("a once rule holds in a folder that comes back without its packr.jsonc", async () => {
  await using here = await site();
  const { root, caches, state } = await here.visited(GUARDED);
  const away = join(scratch(), "away");
  Deno.renameSync(root, away);
  await here.twoDaysLater();
  assert.deepEqual([caches.names(), existsSync(state)], [["once", "rules"], true]);
  Deno.renameSync(away, root);
  Deno.removeSync(join(root, "packr.jsonc"));
  assert.match((await (await here.sessionIn(root)).shell("./deploy.sh")).denial, /^OPERATION_ALREADY_RAN/);
});

bashTest("the caches of a project on a disk that is not mounted stay until they are a month old", async () => {
  await using here = await site();
  const { root, caches, state } = await here.visited(ONE_CHECK);
  caches.write(FOLDER_NOTE, { path: root, device: Deno.statSync(root).dev + 1 });
  Deno.removeSync(root, { recursive: true });
  await here.twoDaysLater();
  assert.deepEqual([caches.names().includes("tree"), existsSync(state)], [true, true]);
  age(caches.path, 31);
  await here.twoDaysLater();
  assert(!existsSync(caches.path));
});

bashTest("tidying that runs out of time goes on at the next start", async () => {
  await using here = await site();
  const { root, caches } = await here.visited(ONE_CHECK);
  Deno.removeSync(root, { recursive: true });
  age(join(here.path, ".packr/tidied"), 2);
  forgetGoneProjects(here.path, new Deadline(0));
  assert(existsSync(caches.path));
  await here.sessionIn(here.root);
  assert(!existsSync(caches.path));
});
