import type { JsonObject } from "../../src/platform/json.ts";
import { type Launch, launchOf } from "../../src/platform/program.ts";
import type { WorkOverview } from "../../src/workflows/missions/overview.ts";
import type { TaskView } from "../../src/workflows/tasks/task_view.ts";
import { connect } from "../driver/client.ts";
import { runToEnd } from "../driver/command.ts";
import type { Site } from "../driver/site.ts";
import { heading, show } from "./narration.ts";

const NOTE = "The cause is in redirect.ts";
const OBJECTION = "It drops the fragment";

function outcomeOf({ state, verified_by }: TaskView | WorkOverview): string {
  return verified_by ? `${state}, verified by ${verified_by}` : state;
}

export async function taskStory(site: Site, descriptor: Launch): Promise<void> {
  const mission_id = "fix-login";
  const asPerson = async (...args: string[]): Promise<string> => {
    const command = launchOf(site.program, ["mission", ...args, "--json", "--workspace", site.workspace]);
    return outcomeOf(JSON.parse((await runToEnd(command)).stdout) as WorkOverview);
  };

  heading("Tasks: a person's request, across a crash");
  show("A person adds a task", await asPerson("add", "Fix the login redirect", "--id", mission_id), "ready");
  const first = await connect(descriptor);
  await first.call("task", { action: "start" });
  await first.call("task", { action: "note", text: NOTE });
  await first.kill();

  await using session = await connect(descriptor);
  const task = (action: string, args: JsonObject): Promise<TaskView> => session.call("task", { action, ...args });
  const { briefing } = await session.call<{ briefing: string }>("task", { action: "list" });
  const cause = /^Interrupted.*\n.*?; (its [^;]*)/m.exec(briefing)?.[1];
  show("An agent starts it; kill -9. The next is told it was interrupted", cause, "its host has gone");
  const { notes } = await task("start", { mission_id, take_over: true });
  show("It takes over, and is given the note", notes?.[0]?.text, NOTE);
  await task("finish", { summary: "Kept the query string" });
  const ownWord = await task("review", { mission_id, accepted: true, text: "Looks good to me" });
  show("It finishes, and tries to accept its own work", outcomeOf(ownWord), "in_review");

  await asPerson("reject", mission_id, "--note", OBJECTION);
  const { observer_evidence } = await task("start", { mission_id });
  show("The person rejects it, and the agent is told why", observer_evidence, OBJECTION);
  await task("finish", { summary: "Kept the fragment too" });
  show("It repairs, and the person accepts", await asPerson("accept", mission_id), "done, verified by person");

  await task("start", { title: "Fix the typo in the footer" });
  const typo = await task("finish", { summary: "Corrected it" });
  show("A small job of its own is two calls: start, finish", outcomeOf(typo), "done, verified by self");
}
