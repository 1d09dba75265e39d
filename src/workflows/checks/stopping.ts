// Gathers what the stop gate needs to know of each check of a session's projects, and has it decide.
import type { Check, Project } from "../../config/rules.ts";
import { runsTests } from "../../domain/checks/lines.ts";
import { asOutput } from "../../domain/checks/outputs.ts";
import { CAUSES } from "../../domain/checks/runs.ts";
import { isGood } from "../../domain/checks/states.ts";
import type { Message } from "../../domain/sessions/claims.ts";
import { actionAtStop, type CheckAtStop, isBacked, type StopAction } from "../../domain/sessions/stop_gate.ts";
import type { Transaction } from "../../store/store.ts";
import type { SessionFile } from "../sessions/session_file.ts";
import { latestRun } from "./latest_run.ts";
import { changesOfTurn, changesSince } from "./snapshots.ts";
import { type CheckStatus, failureBeforeChanges, partsOf, type ScannedProject, statusesOf } from "./statuses.ts";

export interface Stop {
  session: SessionFile;
  message: Message;
  /** What the host lists as still running. */
  background: { id: string; kind: "subagent" | "shell" }[];
  /** The root of the project that the agent is in. */
  here: string | undefined;
  isPaused: boolean;
  /** The host ends the turn whatever we answer. */
  isFinal?: boolean;
}

export interface JudgedCheck extends Pick<CheckAtStop, "changes" | "isClaimUnbacked"> {
  project: Project;
  status: CheckStatus;
  action: StopAction;
}

/** A run that began on other files cannot pass, so a watcher in the background is never waited for. */
function isRunningOnPresentFiles(
  { session, background }: Stop,
  { project, scan: { tree } }: ScannedProject,
  check: Check,
): boolean {
  return Object.values(session.state.running).some((running) => {
    const isListed = background.some(({ id }) => id === running.background?.id);
    const isThisCheck = running.plans?.some((plan) => plan.root === project.root && plan.check === check.name);
    const start = isListed && isThisCheck && session.snapshot(running.snapshots?.[project.root]);
    if (!start || !tree) return false;
    const written = latestRun(session.workspace, project, check)?.written ?? {};
    return changesSince(start, tree, check.files).every((change) => asOutput(change, written) !== "no");
  });
}

function changesIn({ session }: Stop, { project, scan: { tree } }: ScannedProject): CheckAtStop["changes"][] {
  const changedPaths = tree && changesOfTurn(session, project.root, tree);
  return project.rules.checks.map((check) =>
    !changedPaths ? "unknown" : changedPaths(check).length > 0 ? "some" : "none"
  );
}

/** A claim speaks of where this turn worked, or else where an earlier one did, or else where the agent is. */
function rootsOfClaim({ session, here }: Stop, changedNow: string[]): (string | undefined)[] {
  const earlier = Object.values(session.state.projects).flatMap(({ project, wasChanged }) =>
    wasChanged ? project.root : []
  );
  if (changedNow.length > 0) return changedNow;
  return earlier.length === 0 || earlier.includes(here ?? "") ? [here] : earlier;
}

/** Whether any tests, a check's or not, were seen to pass since the turn's last edit. */
function otherTestsPassed({ state: { writes, turn } }: SessionFile): boolean {
  const last = writes.findLast(({ kind, testsPassed }) => kind === "edits" || testsPassed);
  return last?.testsPassed === true && last.to >= turn.since;
}

export async function judgeStop(tx: Transaction, stop: Stop, subjects: ScannedProject[]): Promise<JudgedCheck[]> {
  const { session, message, background, isPaused, isFinal } = stop;
  const changes = subjects.map((subject) => changesIn(stop, subject));
  const claimed = rootsOfClaim(
    stop,
    subjects.filter((_, place) => changes[place]?.includes("some")).map(({ project }) => project.root),
  );
  const judged: JudgedCheck[] = [];
  for (const [place, subject] of subjects.entries()) {
    const { project } = subject;
    const statuses = await statusesOf(tx, subject);
    const isOfTests = project.rules.checks.map((check) => Boolean(message.claims) && runsTests(project, check));
    // Nobody chose an inferred check, so a claim may well be of the one that passed.
    const isOfAnother = project.rules.inferred &&
      statuses.some(({ state }, index) => isOfTests[index] && isGood(state));
    for (const [index, check] of project.rules.checks.entries()) {
      const status = statuses[index] as CheckStatus;
      const isClaimed = isOfTests[index] && claimed.includes(project.root) &&
        !(isOfAnother && status.state !== "failed");
      const part = isClaimed ? await partsOf(tx, subject, check) : undefined;
      const facts = {
        changes: changes[place]?.[index] ?? "none",
        isClaimUnbacked: Boolean(isClaimed) && !isGood(status.state) && !isBacked(message, {
          partPassed: status.partial || otherTestsPassed(session),
          testsInPart: part?.known?.counts?.passed,
        }),
      };
      const action = actionAtStop({
        ...facts,
        mode: project.rules.on_stop,
        turn: session.state.turn,
        isGood: isGood(status.state),
        isAwaited: background.some(({ kind }) => kind === "subagent") || isRunningOnPresentFiles(stop, subject, check),
        isAdmitted: message.admits ?? false,
        // A part that passes excuses the rest from running, but not from having failed.
        partPassed: status.partial && status.state !== "failed",
        failures: status.state === "failed"
          ? { now: status.counts, before: await failureBeforeChanges(tx, subject, check) }
          : undefined,
        isBeyondAgent: status.cause === CAUSES.rewritten,
        isPaused,
        isFinal,
      });
      judged.push({ ...facts, project, status, action });
    }
  }
  return judged;
}
