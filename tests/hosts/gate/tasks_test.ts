import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { EVERYDAY_TOOLS } from "../../../src/tools/profiles.ts";
import { eventually } from "../../support/program.ts";
import { inEachHost } from "../rig/host.ts";
import { Installation } from "../rig/installation.ts";

const TITLE = "Move the invoices to the new table";
const NOTE = "Copied 2019 to 2023, and the later years are left";
const FINDING = "The credit notes are missing";

const task = (action, args = {}) => ({ mcp: "task", args: { action, ...args } });

/** Hosts put words of their own around a result. */
function answerTo(turn, step) {
  const result = turn.resultOf(step);
  return JSON.parse(result.slice(result.indexOf("{"), result.lastIndexOf("}") + 1));
}

/** By the names that Claude Code gives them. */
function ourToolsIn(request) {
  return new Set(request.match(/(?<=mcp__plugin_packr_packr__)\w+/g));
}

inEachHost("a person's task outlives a killed host, and is done only when the person accepts it", async (host) => {
  const isCompact = host.name === "claude-code";
  const packr = await Installation.into(host, ...isCompact ? ["--profile", "compact"] : []);
  const person = (...args) => packr.json("mission", ...args);
  const { mission_id } = await person("add", TITLE, "--project", host.project);

  const start = task("start");
  const killWhen = eventually(() => existsSync(join(host.project, "started")));
  const killed = await host.run([start, task("note", { text: NOTE }), { shell: "touch started; sleep 2" }], {
    killWhen,
  });
  assert.match(killed.opening, new RegExp(`Ready to start.{0,99}${TITLE}`));
  if (isCompact) assert.deepEqual(ourToolsIn(killed.opening), new Set(EVERYDAY_TOOLS));
  assert.equal(answerTo(killed, start).mission_id, mission_id);
  const { attention } = await packr.json("status");
  assert.deepEqual(attention.map(({ kind, id }) => [kind, id]), [["interrupted_task", mission_id]]);

  const [plainStart, takeOver] = [task("start", { mission_id }), task("start", { mission_id, take_over: true })];
  const finish = task("finish", { summary: "Copied the later years" });
  const ownWord = task("review", { mission_id, accepted: true, text: "It looks right" });
  const second = await host.run([plainStart, takeOver, finish, ownWord]);
  assert.match(second.opening, new RegExp(`Interrupted.{0,200}${TITLE}.{0,200}${NOTE}`));
  assert.match(second.resultOf(plainStart), /TASK_CLAIMED[^]*take_over/);
  const taken = answerTo(second, takeOver);
  assert.deepEqual([taken.interrupted, taken.notes.map(({ text }) => text)], [true, [NOTE]]);
  assert.match(taken.next_action, /look before you repeat anything/);
  assert.deepEqual([finish, ownWord].map((step) => answerTo(second, step).state), ["in_review", "in_review"]);

  assert.equal((await person("reject", mission_id, "--note", FINDING)).state, "needs_work");
  const [repair, finishRepair] = [task("start", { mission_id }), task("finish", { summary: "Added the credit notes" })];
  const third = await host.run([repair, finishRepair]);
  assert.match(third.opening, new RegExp(`In need of repair.{0,200}${FINDING}`));
  assert.equal(answerTo(third, repair).observer_evidence, FINDING);

  await host.paste(answerTo(third, finishRepair).next_action.split("to run: ")[1]);
  const { state, verified_by, story } = await person("show", mission_id);
  assert.deepEqual([state, verified_by, (await packr.json("status")).total], ["done", "person", 0]);
  const starters = story.filter(({ did }) => did.startsWith("started")).map(({ agent_id }) => agent_id);
  assert.deepEqual(starters, (await packr.agents()).map(({ uuid }) => uuid).reverse());
});
