// Reserves a host's guarded calls before they run, or says why they may not.
import { deletedRecord, markedKeyOf } from "../../config/record_marks.ts";
import type { Setup } from "../../config/setup.ts";
import { actionsOf } from "../../domain/once/matching.ts";
import { attemptsUnder, basisOf, judgeCall, readingsUnder, type RuleInProject } from "./obstacles.ts";
import type { FilesSeen } from "../../domain/operations/events.ts";
import { isUncertain } from "../../domain/operations/fold.ts";
import {
  guardedAttempts,
  type GuardedReservation,
  lockGuardedCalls,
  reserveAttempt,
} from "../../domain/operations/guarded.ts";
import type { Operation } from "../../domain/operations/journal.ts";
import { canonicalJson, sha256 } from "../../platform/digest.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Transaction } from "../../store/store.ts";
import { keepWordKey, type WordKey, wordKeys } from "../../store/word_keys.ts";
import type { ProjectFiles } from "../checks/project_files.ts";
import { scanned, type ScannedProject, statusesOf } from "../checks/statuses.ts";
import { demandFor, HOW_TO_RUN } from "../checks/wording.ts";
import { projectName } from "../projects/project.ts";
import { alreadyRan, stillOpen } from "./denials.ts";
import { filesSeenBy, noteFiles, ruleInProject } from "./files_seen.ts";
import type { GuardedCall } from "./guarded_calls.ts";

/** Hooks that are installed twice both run within this time. Later, the same ID is a host that starts the call anew. */
const SAME_CALL_SECONDS = 30;

/** A call of a host, which may hold several guarded ones. */
export interface HostsCall {
  /** Names it in the record. */
  name: string;
  /** That name comes from an ID that the host gave it. */
  hasId: boolean;
  key: WordKey;
  workspace: string;
}

export interface Planned {
  call: GuardedCall;
  wanted: RuleInProject;
  reservation: GuardedReservation;
}

export function planGuarded(calls: GuardedCall[], { name, key, workspace }: HostsCall): Planned[] {
  return calls.map((call, place) => {
    const { project, rule, declared, readings } = call;
    const wanted = ruleInProject(rule, project, workspace);
    const earlier = calls.slice(0, place).filter((other) => other.rule === rule).length;
    const guard = {
      rule: rule.name,
      actions: actionsOf(rule),
      basis: basisOf(rule),
      projects: wanted.projects,
      marks: wanted.marks,
      root: project.root,
      call: name,
      key: key.id,
      readings: readingsUnder(key.secret, readings),
    };
    const identity = sha256(`${name}\n${project.root}\n${rule.name}\n${earlier}`);
    return {
      call,
      wanted,
      reservation: { tool: declared, request: { project: projectName(project.root) }, identity, guard },
    };
  });
}

export interface Prepared extends Planned {
  /** Present if its rule is once for each content. */
  files?: FilesSeen;
  /** Present if its rule requires checks. */
  subject?: ScannedProject;
}

/** It reads the project's files, so call it outside a transaction. */
export function prepareGuarded(all: Planned[], projectFiles: ProjectFiles): Prepared[] {
  return all.map((planned) => {
    const { rule, project } = planned.call;
    const files = rule.per === "files" ? filesSeenBy(rule, project, projectFiles) : undefined;
    if (typeof files === "string") {
      const message = `"${rule.name}" runs once for each content of files that cannot be known`;
      throw new Refusal("OPERATION_UNGUARDABLE", message, { next_action: files });
    }
    return { ...planned, files, subject: rule.requires.length > 0 ? scanned(projectFiles, project) : undefined };
  });
}

async function unpassedChecks(
  tx: Transaction,
  { call: { rule, project }, subject }: Prepared,
): Promise<Refusal | undefined> {
  const required = project.rules.checks.filter(({ name }) => rule.requires.includes(name));
  const unpassed = subject ? (await statusesOf(tx, subject, required)).filter(({ state }) => state !== "passed") : [];
  if (unpassed.length === 0) return undefined;
  const message = [
    `"${rule.name}" needs checks that have not passed on the present files.`,
    ...unpassed.map(demandFor),
  ];
  return new Refusal("CHECKS_NOT_PASSED", message.join("\n"), {
    next_action: `${HOW_TO_RUN} When they have passed, try again in a call of its own.`,
  });
}

/**
 * Reserves all of them, or none, and returns the new attempts. A refusal is returned too, so that the files which were
 * noted on the way stay noted.
 */
export async function reserveGuarded(
  tx: Transaction,
  all: Prepared[],
  { name, hasId, key }: HostsCall,
  by: string,
  setup: Setup,
): Promise<Operation[] | Refusal> {
  await lockGuardedCalls(tx);
  await keepWordKey(tx, key);
  const [keys, marked, now] = [await wordKeys(tx), markedKeyOf(setup.root), await tx.now()];
  if (marked !== undefined && !keys.has(marked)) throw deletedRecord(setup);
  const everyAttempt = await guardedAttempts(tx);
  const reservations: GuardedReservation[] = [];
  for (const { call, wanted, reservation, files } of all) {
    const under = attemptsUnder(wanted, everyAttempt);
    const attempts = files ? await noteFiles(tx, call.rule, under, files) : under;
    const open = attempts.filter(({ state }) => isUncertain(state));
    const isReserved = hasId &&
      open.some(({ state: { reserved: { identity, guard, at }, unanswered } }) =>
        identity === reservation.identity && !unanswered && now - at < SAME_CALL_SECONDS &&
        canonicalJson(guard?.readings) === canonicalJson(reservation.guard.readings)
      );
    if (isReserved) continue;
    if (open[0]) {
      return await stillOpen(tx, open[0], call, setup, !hasId && open[0].state.reserved.guard?.call === name);
    }
    const { obstacle, repeats } = judgeCall({ ...call, files }, attempts, keys);
    if (obstacle) return await alreadyRan(tx, obstacle, call, setup);
    reservations.push({ ...reservation, by, guard: { ...reservation.guard, ...files, repeats } });
  }
  // Asked second, so that an agent is not sent to run checks for something that it may not do anyway.
  for (const prepared of all) {
    const refusal = await unpassedChecks(tx, prepared);
    if (refusal) return refusal;
  }
  return await Array.fromAsync(reservations, (reservation) => reserveAttempt(tx, reservation));
}
