// The gate at the end of a turn. It blocks once at most, so that no hook of ours can make a turn go on for ever.
import { type CheckStanding, scanned, standingsOf } from "../workflows/checks/standing.ts";
import { CARRIED_OVER, CHANGING_CALL, SENT_BACK, WORKED_SUFFIX } from "../workflows/checks/turn_marks.ts";
import { checksWithChangedFiles, noteTurnStart } from "../workflows/checks/turns.ts";
import { changedTestsNotice, demandFor, HOW_TO_RUN, inBrief } from "../workflows/checks/wording.ts";
import { findSessionAgent } from "../workflows/agents/host_sessions.ts";
import type { LocalFiles } from "../workflows/projects/local_files.ts";
import { ofProject, type Project, realFolder } from "../workflows/projects/project.ts";
import { type HookContext, sessionOf } from "./context.ts";
import { type Answer, type HookEvent, SENDING_BACK } from "../hosts/event.ts";
import { asLines } from "./wording.ts";

const ADVICE = `${HOW_TO_RUN} Mend what fails. If you cannot, say plainly that the work is not verified.`;

function forPerson(standings: CheckStanding[]): string | undefined {
  const unverified = standings.filter(({ state }) => state !== "passed");
  return asLines(
    unverified.length > 0 && `packr: this turn's changes are unverified: ${inBrief(unverified)}.`,
    ...standings.filter(({ state }) => state === "passed").map(changedTestsNotice),
  );
}

export async function passGate(
  event: HookEvent,
  context: HookContext,
  session: LocalFiles,
  projects: Project[],
): Promise<Answer> {
  // What changed in a turn with no such call was changed by somebody else.
  const hasActed = session.writtenAt(CHANGING_CALL) !== undefined;
  if (!hasActed && session.writtenAt(CARRIED_OVER) === undefined) return {};
  const subjects = projects.filter(({ root }) => realFolder(root)).map((project) =>
    scanned(session.workspace, project, session)
  );
  const all: CheckStanding[] = [];
  const demands: string[] = [];
  const isPaused = await context.store.read(async (tx) => {
    for (const subject of subjects) {
      const { project, scan: { tree } } = subject;
      const standings = await standingsOf(tx, subject, checksWithChangedFiles(session, project, tree));
      all.push(...standings);
      if (standings.length > 0) session.touch(ofProject(project.root, WORKED_SUFFIX));
      // Where the files cannot be known, no run could pass, so sending the agent back would gain nothing.
      const wanting = tree && project.rules.on_stop === "block"
        ? standings.filter(({ state }) => state !== "passed")
        : [];
      if (wanting.length > 0) demands.push(`In ${project.root}:`, ...wanting.map(demandFor));
    }
    return Boolean((await findSessionAgent(tx, sessionOf(event, context)))?.state.halt);
  });
  // A paused agent has been told to stop, and may be denied the shell.
  const mayBlock = hasActed && demands.length > 0 && !event.stoppedBefore && !isPaused;
  if (mayBlock && session.writeOnce(SENT_BACK, null)) {
    return { sendBack: [SENDING_BACK, ...demands, ADVICE].join("\n") };
  }

  for (const { project, scan } of subjects) noteTurnStart(session, project, scan.tree);
  for (const mark of [CHANGING_CALL, CARRIED_OVER, SENT_BACK]) session.remove(mark);
  return { message: forPerson(all) };
}
