// The agent ends its turn. We check in for it, and then the gate either lets it go or sends it back to its checks.
import { policyOf } from "../config/policy.ts";
import type { Check, Project } from "../config/rules.ts";
import { asOutput } from "../domain/checks/outputs.ts";
import { isGood } from "../domain/checks/states.ts";
import { actionAtStop, type StopAction } from "../domain/sessions/stop_gate.ts";
import type { Answer } from "../hosts/event.ts";
import { transactBy } from "../store/store.ts";
import { findSessionAgent } from "../workflows/agents/host_sessions.ts";
import { latestRun } from "../workflows/checks/latest_run.ts";
import { changesOfTurn, changesSince, keepContentsOfAll } from "../workflows/checks/snapshots.ts";
import { type CheckStatus, scanned, type ScannedProject, statusesOf } from "../workflows/checks/statuses.ts";
import { changedTestsNotice, demandFor, HOW_TO_RUN, inBrief, SENDING_BACK } from "../workflows/checks/wording.ts";
import { realFolder } from "../workflows/projects/project.ts";
import { checkIn } from "../workflows/verdicts/check_in.ts";
import { verdictWarning } from "../workflows/verdicts/standing.ts";
import { answerOrBusy, commitEndings, gatherEndings } from "./after_tool.ts";
import { asLines, type EventContext } from "./context.ts";

const ADVICE = `${HOW_TO_RUN} Mend what fails. If you cannot, say plainly that the work is not verified.`;

interface Judged {
  project: Project;
  status: CheckStatus;
  changes: "none" | "some" | "unknown";
  action: StopAction;
}

/** A run that began on other files cannot pass, so a watcher in the background is never waited for. */
function isRunningOnPresentFiles({ event, session }: EventContext, subject: ScannedProject, check: Check): boolean {
  const { project: { root }, scan: { tree } } = subject;
  const written = latestRun(session.workspace, subject.project, check)?.written ?? {};
  return Object.values(session.state.running).some(({ background, snapshots }) => {
    const isListed = event.background?.some(({ id }) => id === background?.id);
    const isThisCheck = background?.plans.some((plan) => plan.root === root && plan.check === check.name);
    const start = isListed && isThisCheck && session.snapshot(snapshots?.[root]);
    return start && tree &&
      changesSince(start, tree, check.files).every((change) => asOutput(change, written) !== "no");
  });
}

async function judgeChecks(context: EventContext): Promise<Judged[]> {
  const { event, session, workspace, deadline } = context;
  const files = await context.files();
  const subjects = context.projects.filter(({ root, rules }) => rules.checks.length > 0 && realFolder(root))
    .map((project) => scanned(files, project, session));
  if (subjects.length === 0) return [];
  // Reading needs no lock, so it has its own wait, even if the store was too busy to be written.
  const { statuses, isPaused } = await transactBy(deadline, workspace.store, "read", async (tx) => ({
    statuses: await Array.fromAsync(subjects, (subject) => statusesOf(tx, subject)),
    isPaused: Boolean((await findSessionAgent(tx, context.hostSession))?.state.halt),
  }));
  const hasSubagent = event.background?.some(({ kind }) => kind === "subagent") ?? false;
  return subjects.flatMap((subject, place) => {
    const { project, scan: { tree } } = subject;
    const changedPaths = tree && changesOfTurn(session, project.root, tree);
    return project.rules.checks.map((check, index) => {
      const status = statuses[place]?.[index] as CheckStatus;
      const changes = !changedPaths ? "unknown" : changedPaths(check).length > 0 ? "some" : "none";
      const action = actionAtStop({
        mode: project.rules.on_stop,
        turn: session.state.turn,
        changes,
        isGood: isGood(status.state),
        isAwaited: hasSubagent || (changes === "some" && isRunningOnPresentFiles(context, subject, check)),
        isPaused,
      });
      return { project, status, changes, action };
    });
  });
}

function forAgent(judged: Judged[]): string {
  const byProject = Map.groupBy(judged, ({ project }) => project.root);
  const demands = [...byProject].flatMap((
    [root, all],
  ) => [`In ${root}:`, ...all.map(({ status }) => demandFor(status))]);
  return [SENDING_BACK, ...demands, ADVICE].join("\n");
}

function forPerson(judged: Judged[]): string | undefined {
  const told = judged.filter(({ action }) => action === "tell_person" || action === "send_back");
  const unverified = told.filter(({ changes }) => changes === "some").map(({ status }) => status);
  const unreadable = told.filter(({ changes }) => changes === "unknown")
    .map(({ project, status }) =>
      `packr: this turn's changes are unverified, because the files in ${project.root} cannot be known: ${status.cause}`
    );
  const passed = judged.filter(({ project, changes, status }) =>
    project.rules.on_stop !== "off" && changes === "some" && isGood(status.state)
  );
  return asLines(
    unverified.length > 0 && `packr: this turn's changes are unverified: ${inBrief(unverified)}.`,
    ...new Set(unreadable),
    ...passed.map(({ status }) => changedTestsNotice(status)),
  );
}

async function passGate(context: EventContext): Promise<Answer> {
  const { session, deadline } = context;
  // What changed in a turn with no call that writes was changed by somebody else.
  if (session.state.turn.phase === "clean") return {};
  const at = Date.now();
  const judged = await judgeChecks(context);
  const toMend = judged.filter(({ action }) => action === "send_back");
  if (toMend.length > 0) {
    session.change({ kind: "sent_back" });
    // Where the hooks are installed twice, only the first to save it blocks.
    return (await session.save(deadline)).turn.wasSentBack ? {} : { sendBack: forAgent(toMend) };
  }
  if (judged.some(({ action }) => action === "put_off")) {
    session.change({ kind: "stop_put_off" });
    return {};
  }
  const changed = judged.filter(({ changes }) => changes !== "none").map(({ project }) => project.root);
  session.change({ kind: "stop_allowed", at, changed, snapshots: keepContentsOfAll(session, await context.files()) });
  return { message: forPerson(judged) };
}

export async function stop(context: EventContext): Promise<Answer> {
  const { event, setup, session } = context;
  const endings = await gatherEndings(context);
  // The files are read before the wait for the store, which may take all the time that there is.
  if (session.state.turn.phase !== "clean") keepContentsOfAll(session, await context.files());
  const { result: verdict, busy } = await commitEndings(context, endings, async (tx, { agent }) => {
    if (event.stoppedBefore) return undefined;
    // The model's last message may quote a tool's output, so it is not stored.
    const update = { response_text: "End of turn", by_hook: true as const };
    return verdictWarning((await checkIn(tx, agent, update, policyOf(setup.settings.policy))).agent, setup);
  });
  const gate = await passGate(context);
  const message = asLines(verdict, gate.message, ...context.rulesNotices("stop"));
  await session.save(context.deadline);
  return answerOrBusy({ sendBack: gate.sendBack, message }, busy);
}
