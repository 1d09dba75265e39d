// A small team's work, played through the real program. It leaves something of every kind for a report to show.
import { dirname, join } from "node:path";
import type { JsonObject } from "../../src/platform/json.ts";
import { launchOf } from "../../src/platform/program.ts";
import { connect, type Session } from "./client.ts";
import { runToEnd } from "./command.ts";
import { HookedAgent } from "./hooked_agent.ts";
import { authorisedMission, follow } from "./missions.ts";
import { writePrivate } from "./site.ts";

const RULES = { checks: { test: { command: "npm test" } }, once: { deploy: { command: "./deploy.sh" } } };

/** Stated confidence, and whether the tests then passed. */
const CLAIMS = [0.7, 0.9, 0.5, 0.9, 0.7, 0.3, 0.9, 0.7, 0.5, 0.9, 0.7, 0.9]
  .map((confidence, index) => ({ confidence, passed: ![4, 5, 8].includes(index) }));
const FAILING_CALL = { tool: "bash", is_bad: true, call_digest: "npm test", result_digest: "1 failing" };

export interface Stage {
  program: string;
  /** The options that name the workspace. */
  where: string[];
  /** An empty folder for the team's project. */
  project: string;
  /** Applied to every text that an agent or a person supplies. */
  say(text: string): string;
}

async function asPerson({ program, where }: Stage, ...args: string[]): Promise<void> {
  const { code, stderr } = await runToEnd(launchOf(program, [...args, ...where]));
  if (code !== 0) throw new Error(stderr);
}

async function workOnProject(stage: Stage, builder: HookedAgent): Promise<void> {
  const { say, project } = stage;
  const task = (action: string, args: JsonObject): Promise<JsonObject> => builder.call("task", { action, ...args });
  await task("start", { mission_id: "fix-login", title: say("Fix the login redirect") });
  await builder.shell("npm test", 1);
  await builder.endTurn("All tests pass.");
  await task("note", { text: say("The cause is in redirect.ts: it rebuilds the address from its path.") });
  writePrivate(join(project, "redirect.ts"), "// Mended");
  await builder.shell("npm test", 0);
  await task("finish", { summary: say("The redirect keeps the query string.") });

  const prices = { mission_id: "prices", details: say("Round half up, as the invoices do."), reviewer: "person" };
  await task("start", { ...prices, title: say("Show prices with tax") });
  await task("finish", { summary: say("Prices include tax in the cart and at checkout.") });
  await builder.shell("./deploy.sh production");
}

async function workAlone(stage: Stage, writer: Session, reviewer: Session): Promise<void> {
  const { say } = stage;
  const deliver = async (mission_id: string, title: string, summary: string, by: string): Promise<void> => {
    await writer.call("task", { action: "start", mission_id, title: say(title), reviewer: by });
    await writer.call("task", { action: "finish", summary: say(summary) });
  };
  await deliver("footer", "Fix the typo in the footer", "Corrected it.", "self");
  await deliver("release-notes", "Write the release notes", "They cover the four changes since 2.3.", "person");
  await asPerson(stage, "mission", "accept", "release-notes", "--note", say("Read them; they are right."));
  await deliver("export", "Export orders as CSV", "Added the export button.", "agent");
  const objection = say("Names with a comma break the columns.");
  await reviewer.call("task", { action: "review", mission_id: "export", accepted: false, text: objection });
  await asPerson(stage, "mission", "add", say("Announce the export"), "--id", "announce", "--after", "export");

  const begun = await follow(writer, await authorisedMission(writer, "quarterly-report"));
  const uploaded = { value: "published", evidence: say("Uploaded to the reports shelf.") };
  const ended = await follow(writer, begun, { outcome: "ok" }, uploaded);
  await follow(reviewer, ended, { value: "accepted", evidence: say("Downloaded it; the checksum matches.") });
}

async function getStuck({ say }: Stage, writer: Session, reviewer: Session): Promise<void> {
  const checkIn = (text: string, update: JsonObject): Promise<JsonObject> =>
    writer.call("process_agent_update", { response_text: say(text), ...update });
  for (const { confidence, passed } of CLAIMS) {
    const { prediction_id } = await checkIn("Worked on the export.", { confidence });
    await writer.call("outcome_event", { prediction_id, outcome_type: passed ? "test_passed" : "test_failed" });
  }
  const recent_tool_results = Array(6).fill({ ...FAILING_CALL, tool: say("bash") });
  await checkIn("Trying the export test once more.", { confidence: 0.9, recent_tool_results });

  const { session_id } = await writer.call("request_dialectic_review", { reason: say("The test fails only here.") });
  const root_cause = say("I ran the same test again without reading its output.");
  await writer.call("submit_thesis", {
    session_id,
    root_cause,
    proposed_conditions: [say("Read each failure first.")],
  });
  const concerns = [say("It has not looked at the time zone.")];
  await reviewer.call("submit_antithesis", { session_id, reasoning: say("That explains the loop."), concerns });
  await reviewer.call("knowledge", {
    action: "store",
    summary: say("The export test needs TZ=UTC."),
    details: say("In any other zone the last order of a month falls into the next."),
    severity: "critical",
    tags: [say("tests")],
  });
}

export async function playTeamStory(stage: Stage): Promise<void> {
  const { program, where, project, say } = stage;
  writePrivate(join(project, "packr.jsonc"), JSON.stringify(RULES));
  // Started in no project, so that no checks are inferred from wherever the story is played.
  const launch = { ...launchOf(program, where), cwd: dirname(project) };
  await using server = await connect(launch);
  await using writer = await connect(launch);
  await using reviewer = await connect(launch);
  await writer.call("onboard", { name: say("writer"), model_type: say("coder") });
  await reviewer.call("onboard", { name: say("qa"), model_type: say("reviewer") });
  const builder = new HookedAgent(server, launchOf(program, ["hook", ...where]), project);
  await builder.start(say("builder"));
  await workAlone(stage, writer, reviewer);
  await workOnProject(stage, builder);
  await getStuck(stage, writer, reviewer);
}
