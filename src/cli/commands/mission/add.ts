import { resolve } from "node:path";
import { VERIFIERS } from "../../../domain/missions/events.ts";
import { MAX_PROJECT_CHARS } from "../../../domain/missions/limits.ts";
import { withStanding } from "../../../domain/missions/work_queries.ts";
import { standingOfWork } from "../../../domain/missions/work_state.ts";
import { MAX_ID_CHARS } from "../../../platform/text.ts";
import type { Transaction } from "../../../store/store.ts";
import { sessionAgent } from "../../../workflows/agents/host_sessions.ts";
import { overviewOf } from "../../../workflows/missions/overview.ts";
import { type Adding, addTask } from "../../../workflows/tasks/add_task.ts";
import { PERSON } from "../../../workflows/tasks/person_acts.ts";
import { placeOf } from "../../../workflows/projects/known_projects.ts";
import { findShellAdd, type ShellAdd } from "../../../workflows/tasks/shell_adds.ts";
import { withWorkspace } from "../../../workspace/workspace.ts";
import { defineCommand, UsageError } from "../../command.ts";
import { statement } from "../../statement.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";
import { JSON_OPTION, print, printJson } from "../../output.ts";
import { afterIn, PRIORITY_OPTION, priorityIn, proseIn, styledStanding, titleIn } from "./wording.ts";

/** Nothing in it is masked, because the task is found by it. */
function idIn(value: string): string {
  const id = value.trim();
  if (id && id.length <= MAX_ID_CHARS && !/[\p{Cc}\p{Cs}]/u.test(id)) return id;
  throw new UsageError(`--id must hold 1 to ${MAX_ID_CHARS} characters, and no control characters`);
}

/** A mistyped path must not become a label, because no session would ever be offered the task. */
function projectIn(value: string): string {
  const project = placeOf(resolve(value))?.project;
  if (project === undefined && /^[.~]|^([A-Za-z]:)?[/\\]/.test(value)) {
    throw new UsageError(`--project ${JSON.stringify(value)} is no folder here. Give one that is, or its bare name`);
  }
  return project ?? statement("--project", value, MAX_PROJECT_CHARS);
}

const BY_PERSON: Adding = {
  voice: PERSON,
  defaults: { reviewer: "person" },
  isOver: (mission) => ["done", "cancelled"].includes(standingOfWork(mission).state),
};

async function byAgent(tx: Transaction, { hostSession, cwd }: ShellAdd): Promise<Adding> {
  const { agent } = await sessionAgent(tx, hostSession);
  return {
    voice: { actor: { uuid: agent.id, ancestors: agent.state.ancestors } },
    defaults: { reviewer: "person", project: placeOf(cwd)?.project },
    isOver: (mission) => standingOfWork(mission).state === "done",
  };
}

export const command = defineCommand({
  operands: ["TITLE"],
  options: {
    id: { value: "ID", help: "Its ID; by default one is made from the title" },
    details: { value: "TEXT", help: "More of what is wanted" },
    after: { value: "ID", multiple: true, help: "A mission that must be done first; may be repeated" },
    priority: PRIORITY_OPTION,
    reviewer: { value: "WHO", choices: VERIFIERS, help: "The least that may complete it; person by default" },
    project: { value: "DIR", help: "Offer it only to sessions in this repository; by default, to all" },
    ...LOCATION_OPTIONS,
    ...JSON_OPTION,
  },
  details: "Agents are told of it when their session starts.",
  example: `"Fix the login redirect" --details "It loses the query string" --project .`,
  async run(values, [title]) {
    const request = {
      title: titleIn("TITLE", title) as string,
      details: proseIn("--details", values.details),
      mission_id: values.id && idIn(values.id),
      after: afterIn(values.after),
      priority: priorityIn(values.priority),
      reviewer: values.reviewer,
      project: values.project && projectIn(values.project),
    };
    const work = await withWorkspace(
      findLocation(values),
      async ({ store, setup }) => {
        const line = await findShellAdd(setup.root, title as string, Deno.stdin.isTerminal());
        const adding = line ? await store.write((tx) => byAgent(tx, line)) : BY_PERSON;
        return await store.write(async (tx) => withStanding(tx, await addTask(tx, request, adding)));
      },
      "work",
    );
    const overview = overviewOf(work);
    if (values.json) return printJson(overview);
    print(`"${work.id}" is ${styledStanding(work.standing)}.`);
    if (request.priority === undefined || request.priority === overview.priority) return;
    print(`It was there already, and keeps its priority of ${overview.priority}. To change that, use mission amend.`);
  },
});
