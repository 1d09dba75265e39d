// The agent ends its turn. The gate lets it go or sends it back to its checks, and we check in for it.
import { policyOf } from "../config/policy.ts";
import { nameFor } from "../config/state_directory.ts";
import type { SendBackOutcome } from "../domain/checks/send_backs.ts";
import { isGood } from "../domain/checks/states.ts";
import { type Message, readMessage } from "../domain/sessions/claims.ts";
import type { Answer } from "../hosts/event.ts";
import { transactBy } from "../store/store.ts";
import { findSessionAgent } from "../workflows/agents/host_sessions.ts";
import { keepContentsOfAll } from "../workflows/checks/snapshots.ts";
import { scanned } from "../workflows/checks/statuses.ts";
import { type JudgedCheck, judgeStop } from "../workflows/checks/stopping.ts";
import { demandFor, inBrief, SENDING_BACK, weakeningsInWords } from "../workflows/checks/wording.ts";
import { projectName, realFolder } from "../workflows/projects/project.ts";
import { Recording, type Seen } from "../workflows/sessions/recording.ts";
import { checkIn } from "../workflows/verdicts/check_in.ts";
import { verdictWarning } from "../workflows/verdicts/standing.ts";
import { answerOrBusy, commitRecording, gatherEndings } from "./after_tool.ts";
import { asLines, type EventContext } from "./context.ts";
import { missedEvents } from "./missed_events.ts";

async function judgeChecks(context: EventContext, message: Message): Promise<JudgedCheck[]> {
  const { event: { background = [], cwd, isFinal }, session, workspace, deadline } = context;
  const files = await context.files();
  const subjects = context.projects.filter(({ root, rules }) => rules.checks.length > 0 && realFolder(root))
    .map((project) => scanned(files, project, session));
  if (subjects.length === 0) return [];
  const here = (await context.meet([cwd]))[0]?.root;
  // Reading takes no lock, so the gate holds while the store is too busy to be written.
  return await transactBy(deadline, workspace.store, "read", async (tx) => {
    const isPaused = Boolean((await findSessionAgent(tx, context.hostSession))?.state.halt);
    return await judgeStop(tx, { session, message, background, here, isPaused, isFinal }, subjects);
  });
}

function forAgent(judged: JudgedCheck[]): string {
  const byProject = Map.groupBy(judged, ({ project }) => project.root);
  const demands = [...byProject].flatMap((
    [root, all],
  ) => [`In ${root}:`, ...all.map(({ status }) => demandFor(status))]);
  const advice = judged.every(({ status }) => status.state === "failed")
    ? "Mend what fails, and only then run it again."
    : "Run it from the project's root, and mend what fails.";
  const opening = SENDING_BACK[judged.some(({ isClaimUnbacked }) => isClaimUnbacked) ? "claim" : "changes"];
  return [opening, ...demands, `${advice} If you cannot, say plainly that the work is not verified.`].join("\n");
}

function forPerson(judged: JudgedCheck[]): (string | false)[] {
  const told = judged.filter(({ action }) => action === "tell_person");
  const known = told.filter(({ changes }) => changes !== "unknown");
  const [claimed, changed] = [true, false].map((isClaim) =>
    inBrief(known.filter(({ isClaimUnbacked }) => isClaimUnbacked === isClaim).map(({ status }) => status))
  );
  const unreadable = told.filter(({ changes }) => changes === "unknown").map(({ project, status }) =>
    `packr: this turn's changes are unverified, because the files in ${project.root} cannot be known: ${status.cause}`
  );
  return [
    claimed !== "" && `packr: the agent says that the tests pass, which is unverified: ${claimed}.`,
    changed !== "" && `packr: this turn's changes are unverified: ${changed}.`,
    ...new Set(unreadable),
  ];
}

/** What the person is told whatever the gate does, each thing once. */
function warningsOf(context: EventContext, judged: JudgedCheck[]): (string | false)[] {
  return judged.filter(({ project }) => project.rules.on_stop !== "off").flatMap(({ project: { root }, status }) => {
    const weakened = status.weakened.filter(({ file, what }) =>
      context.isFirstTime(nameFor("person", root, file, what))
    );
    const isFlaky = status.flaky && context.isFirstTime(nameFor("flaky", status.name, status.run?.files_digest ?? ""));
    return [
      weakened.length > 0 && `packr: tests were weakened in this session: ${weakeningsInWords(weakened)}.`,
      isFlaky && `packr: the check "${status.name}" is flaky: it has both failed and passed on these same files.`,
    ];
  });
}

function outcomeOf(judged: JudgedCheck[], { admits }: Message): SendBackOutcome {
  if (judged.every(({ status }) => isGood(status.state))) return "passed";
  if (admits) return "admitted";
  return judged.some(({ action }) => action !== "nothing") ? "unverified" : "withdrawn";
}

/** Adds to `seen` what is to go on record. */
async function passGate(context: EventContext, seen: Seen): Promise<Answer> {
  const { event, session, deadline } = context;
  const message = readMessage(event.lastMessage ?? "");
  const { phase, unanswered } = session.state.turn;
  // What changed in a turn with no call that writes was changed by somebody else.
  if (phase === "clean" && !message.claims && !unanswered) return {};
  const at = Date.now();
  const judged = await judgeChecks(context, message);
  const warnings = warningsOf(context, judged);
  const isContradicted = judged.some(({ project, status, isClaimUnbacked }) =>
    isClaimUnbacked && status.state === "failed" && project.rules.on_stop !== "off"
  );
  if (isContradicted) seen.falseClaim = crypto.randomUUID();

  const toMend = judged.filter(({ action }) => action === "send_back");
  if (toMend[0]) {
    const [id, { root }] = [crypto.randomUUID(), toMend[0].project];
    const checks = toMend.map(({ status: { name, state } }) => ({ name, state }));
    session.change({ kind: "sent_back", unanswered: { id, root, checks: checks.map(({ name }) => name) } });
    // Where the hooks are installed twice, only the first to save it blocks.
    if ((await session.save(deadline)).turn.wasSentBack) return {};
    const why = toMend.some(({ isClaimUnbacked }) => isClaimUnbacked) ? "claim" : "changes";
    seen.sendBack = { project: projectName(root), event: { kind: "sent_back", id, why, checks } };
    return { sendBack: forAgent(toMend), message: asLines(...warnings) };
  }
  if (judged.some(({ action }) => action === "put_off")) {
    session.change({ kind: "stop_put_off" });
    return { message: asLines(...forPerson(judged.filter(({ isClaimUnbacked }) => isClaimUnbacked)), ...warnings) };
  }
  if (unanswered) {
    const { id, root, checks } = unanswered;
    const outcome = outcomeOf(
      judged.filter(({ project, status }) => project.root === root && checks.includes(status.name)),
      message,
    );
    seen.sendBack = { project: projectName(root), event: { kind: "stopped_again", id, outcome } };
  }
  const changed = judged.filter(({ changes }) => phase !== "clean" && changes !== "none").map(({ project }) =>
    project.root
  );
  session.change({ kind: "stop_allowed", at, changed, snapshots: keepContentsOfAll(session, await context.files()) });
  return { message: asLines(...forPerson(judged), ...warnings) };
}

export async function stop(context: EventContext): Promise<Answer> {
  const { event, setup, workspace } = context;
  const missed = missedEvents(context);
  const { seen } = await gatherEndings(context, missed.calls);
  // From here on a check's state includes the runs that this event has found.
  const recording = new Recording(workspace, seen);
  const gate = await passGate(context, seen);
  const notices = context.rulesNotices("stop");
  const { result, busy } = await commitRecording(context, recording, async (tx, { agent, warn }) => {
    if (event.stoppedBefore) return warn ? agent : undefined;
    // The model's last message may quote a tool's output, so it is not stored.
    const update = { response_text: "End of turn", by_hook: true as const };
    return (await checkIn(tx, agent, update, policyOf(setup.settings.policy))).agent;
  });
  const message = asLines(gate.message, result && verdictWarning(result, setup, "person"), missed.notice, ...notices);
  return answerOrBusy({ sendBack: gate.sendBack, message }, busy);
}
