// Who may say that work is done, and whose word displaces whose.
import { type Fact, type Overruling, SOURCE_ROLES, type Verifier, VERIFIERS, type Voice } from "./events.ts";
import { countingReceipt, type MissionState, type TimelyReceipt, workerOf } from "./state.ts";

export const VERIFICATIONS = ["independent", "self_reported", "unattributed"] as const;

/** Events stored in format 2 have no ties, and their actor's root ancestor is then all that is known. */
export function tiesOf({ actor, ties = [] }: Voice): string[] {
  return [...new Set(actor ? [actor.ancestors.at(-1) ?? actor.uuid, ...ties] : ties)];
}

function sharesTie(voice: Voice, ties: string[]): boolean {
  return tiesOf(voice).some((tie) => ties.includes(tie));
}

function isTiedToWorker({ last_attempt, facts }: MissionState, voice: Voice): boolean {
  return sharesTie(voice, last_attempt?.ties ?? tiesOf(facts.stage ?? {}));
}

/** What this voice's acceptance would be worth. Nobody is independent of a worker who is unknown. */
export function verifierOf(state: MissionState, voice: Voice): Verifier {
  if (voice.by) return voice.by;
  const bothAreKnown = voice.actor && !voice.actor.weak && workerOf(state);
  return bothAreKnown && !isTiedToWorker(state, voice) ? "agent" : "self";
}

export function verificationOf(state: MissionState, receipt: TimelyReceipt): typeof VERIFICATIONS[number] {
  if (receipt.verifier !== "self") return "independent";
  return receipt.actor && workerOf(state) ? "self_reported" : "unattributed";
}

/** A request or a budget that a person gave is changed only by a person. */
export function isPersonsToGive({ facts }: MissionState, fact: Fact): boolean {
  return SOURCE_ROLES[fact] === "principal" && facts[fact]?.by === "person";
}

/** Whose word a request or a budget is, among everybody who has worked on the mission. As with a receipt, a doubt is `self`. */
export function grantorOf(voice: Voice, workers: Voice[]): Verifier {
  if (voice.by) return voice.by;
  const isApart = (worker: Voice): boolean => worker.actor !== undefined && !sharesTie(voice, tiesOf(worker));
  return voice.actor && !voice.actor.weak && workers.every(isApart) ? "agent" : "self";
}

/** The least that may complete the present delivery. */
export function requiredVerifier({ task, last_attempt, rejected_by_person }: MissionState): Verifier {
  return last_attempt?.unverified_reason || rejected_by_person ? "person" : task?.reviewer ?? "self";
}

function isBelow(verifier: Verifier, other: Verifier): boolean {
  return VERIFIERS.indexOf(verifier) < VERIFIERS.indexOf(other);
}

/** Whether `voice` may take an objection back: it is the objector, as far as can be told, or a person. */
export function mayWithdraw(state: MissionState, voice: Voice, objection: Voice): boolean {
  if (voice.by || objection.by) return voice.by === "person";
  if (objection.actor) {
    // Anyone can claim a name, so a caller known by its name alone does not speak for one who gave proof.
    return voice.actor?.uuid === objection.actor.uuid && (!voice.actor.weak || objection.actor.weak === true);
  }
  // An observer that gave no identity is known by its connection. It may also come back on a new one, still without.
  const isItsConnection = sharesTie(voice, tiesOf(objection));
  const isApartFromWorker = !isTiedToWorker(state, voice);
  return voice.actor ? isItsConnection && isApartFromWorker : isItsConnection || isApartFromWorker;
}

/** Why a receipt in this voice can have no effect, if it cannot. */
export function overrulingOf(state: MissionState, voice: Voice, accepted: boolean): Overruling | undefined {
  const verifier = verifierOf(state, voice);
  if (verifier === "person") return undefined;
  if (state.accepted_by_person) return "stronger_stands";
  if (!accepted) return undefined;
  const standing = countingReceipt(state);
  const objections = state.objections ?? (standing?.value === "needs-work" ? [standing] : []);
  if (objections.some((objection) => !mayWithdraw(state, voice, objection))) return "objection_stands";
  if (isBelow(verifier, requiredVerifier(state))) return "reviewer_required";
  return standing?.value === "accepted" && isBelow(verifier, standing.verifier) ? "stronger_stands" : undefined;
}
