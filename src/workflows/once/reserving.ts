// Reserves a host's guarded calls before they run, or says why they may not.
import { commandOn, type Setup } from "../../config/setup.ts";
import { mayRunAgain } from "../../domain/once/repeats.ts";
import { isUncertain } from "../../domain/operations/fold.ts";
import {
  attemptsLike,
  type GuardedReservation,
  openAttemptUnder,
  reserveAttempt,
} from "../../domain/operations/guarded.ts";
import type { Operation } from "../../domain/operations/journal.ts";
import { isoTime } from "../../platform/clock.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Transaction } from "../../store/store.ts";
import { quotedName } from "../agents/agent_names.ts";
import type { ProjectFiles } from "../checks/project_files.ts";
import { scanned, type ScannedProject, statusesOf } from "../checks/statuses.ts";
import { demandFor, HOW_TO_RUN } from "../checks/wording.ts";
import { identitiesOf } from "../projects/identity.ts";
import { projectName } from "../projects/project.ts";
import type { GuardedCall } from "./guarded_calls.ts";

export interface Prepared {
  call: GuardedCall;
  reservation: GuardedReservation;
  /** Present if its rule depends on the project's files. */
  subject?: ScannedProject;
}

function filesOf({ rule }: GuardedCall, { scan: { tree, cause } }: ScannedProject): string {
  const found = tree?.digest(rule.files);
  if (found && found.files > 0) return found.digest;
  throw new Refusal(
    "OPERATION_UNGUARDABLE",
    `"${rule.name}" runs once for each content of files that cannot be known`,
    {
      next_action: cause ?? "Its files match nothing. Have your person correct them in packr.jsonc.",
    },
  );
}

/** It reads the project's files, so call it outside a transaction. `callKey` names the host's call. */
export function prepareGuarded(files: ProjectFiles, calls: GuardedCall[], callKey: string): Prepared[] {
  return calls.map((call) => {
    const { project, rule, declared, identity } = call;
    const subject = rule.per === "files" || rule.requires.length > 0 ? scanned(files, project) : undefined;
    const guard = {
      rule: rule.name,
      projects: identitiesOf(project.root, files.workspace),
      call: callKey,
      files: subject && rule.per === "files" ? filesOf(call, subject) : undefined,
    };
    const reservation = { tool: declared, request: { project: projectName(project.root) }, identity, guard };
    return { call, subject, reservation };
  });
}

async function requireChecks(tx: Transaction, { call: { rule, project }, subject }: Prepared): Promise<void> {
  if (!subject) return;
  const required = project.rules.checks.filter(({ name }) => rule.requires.includes(name));
  const unpassed = (await statusesOf(tx, subject, required)).filter(({ state }) => state !== "passed");
  if (unpassed.length === 0) return;
  const message = [
    `"${rule.name}" needs checks that have not passed on the present files.`,
    ...unpassed.map(demandFor),
  ];
  throw new Refusal("CHECKS_NOT_PASSED", message.join("\n"), {
    next_action: `${HOW_TO_RUN} When they have passed, try again in a call of its own.`,
  });
}

export function resolveCommand(setup: Setup, ref: string, outcome = "happened|did-not-happen"): string {
  return commandOn(setup, ["operations", "resolve"], ref, ["--outcome", outcome, "--note", "how you know"]);
}

function pastOf({ state: { ended, resolved } }: Operation): string {
  if (ended?.outcome === "succeeded") return "it succeeded";
  if (resolved) return "a person found that it happened";
  return ended?.outcome === "failed" ? "it failed, and may have half happened" : "it ended with its status hidden";
}

async function refusalFor(tx: Transaction, obstacle: Operation, setup: Setup, callKey: string): Promise<Refusal> {
  const { id, state } = obstacle;
  const { tool, guard, by, at } = state.reserved;
  const started = `${JSON.stringify(tool)} was started at ${isoTime(at)} by ${await quotedName(tx, by)}, as ${id}`;
  if (!isUncertain(state)) {
    const same = guard?.files ? "these arguments and files" : "these arguments";
    const message = `The rule "${guard?.rule}" allows one run with ${same}. ${started}, and ${pastOf(obstacle)}.`;
    return new Refusal("OPERATION_ALREADY_RAN", message, {
      next_action: "Do not run it another way. If it has to run again, show your person this command, " +
        `for their own terminal:\n${commandOn(setup, ["operations", "allow"], id)}`,
    });
  }
  const doubt = state.unanswered?.cause ?? "it is still running, or its end was never seen";
  const twice = guard?.call === callKey ? " If that is this very call, the hook is installed twice." : "";
  const message =
    `${started}, and ${doubt}. Until that is settled, nothing runs under the rule "${guard?.rule}".${twice}`;
  return new Refusal("RECONCILIATION_REQUIRED_NO_REINVOKE", message, {
    next_action: "Do not run it another way. Find out whether it happened, and show your person this command, " +
      `for their own terminal (with --outcome happened, if it did):\n${resolveCommand(setup, id, "did-not-happen")}`,
  });
}

/** The operation that keeps this call from running, if there is one. */
async function obstacleTo(tx: Transaction, { reservation, call }: Prepared): Promise<Operation | undefined> {
  const open = await openAttemptUnder(tx, reservation.guard);
  const latest = open ? undefined : (await attemptsLike(tx, reservation)).at(-1);
  if (!latest) return open;
  const { ended, resolved, allowed } = latest.state;
  const attempt = { outcome: ended?.outcome, finding: resolved?.outcome, isAllowed: allowed !== undefined };
  return mayRunAgain({ ...attempt, retryFailed: call.rule.retry_failed }) ? undefined : latest;
}

/** Reserves all of them, or throws why not, which undoes the whole transaction. */
export async function reserveGuarded(tx: Transaction, all: Prepared[], by: string, setup: Setup): Promise<void> {
  // Locked in one order, so that two lines cannot wait for each other.
  for (const rule of new Set(all.map(({ call }) => call.rule.name).sort())) await tx.lock("once", rule);
  for (const prepared of all) {
    const obstacle = await obstacleTo(tx, prepared);
    if (obstacle) throw await refusalFor(tx, obstacle, setup, prepared.reservation.guard.call);
  }
  for (const { reservation } of all) await reserveAttempt(tx, { ...reservation, by });
  // Asked second, so that an agent is not sent to run checks for something that it may not do anyway.
  for (const prepared of all) await requireChecks(tx, prepared);
}
