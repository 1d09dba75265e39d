// A receipt grades the confidence that was claimed for its attempt. Finishing a task names the attempt. A check-in does
// not, so the claim for an attempt is otherwise the first of these that exists:
//   1. the last one made while it was open;
//   2. the first one made after its end, before its receipt and before the agent began anything else;
//   3. the last one made before its begin, at a time when no other attempt was open or waiting for a receipt.

export interface Claim {
  prediction: string;
  confidence: number;
}

interface AttemptClaim {
  attempt: string;
  phase: "open" | "ended" | "graded";
  claim?: Claim;
  /** True while the claim is one from before the begin, which a later one replaces. */
  provisional?: true;
}

export interface Claims {
  /** The latest attempts, with the one that last began or ended at the end. */
  attempts: AttemptClaim[];
  /** A claim that no attempt has taken yet. */
  unassigned?: Claim;
}

export const NO_CLAIMS: Claims = { attempts: [] };

/** A receipt for an attempt older than these is graded against no confidence. */
const KEPT_ATTEMPTS = 20;

function find({ attempts }: Claims, attempt: string): AttemptClaim | undefined {
  return attempts.find((held) => held.attempt === attempt);
}

function withLatest({ attempts }: Claims, latest: AttemptClaim): Claims {
  const others = attempts.filter(({ attempt }) => attempt !== latest.attempt);
  return { attempts: [...others, latest].slice(-KEPT_ATTEMPTS) };
}

function withReplaced(claims: Claims, changed: AttemptClaim): Claims {
  return { ...claims, attempts: claims.attempts.map((held) => held.attempt === changed.attempt ? changed : held) };
}

function opened({ unassigned }: Claims, attempt: string): AttemptClaim {
  return unassigned ? { attempt, phase: "open", claim: unassigned, provisional: true } : { attempt, phase: "open" };
}

export function withAttemptBegun(claims: Claims, attempt: string): Claims {
  return withLatest(claims, opened(claims, attempt));
}

/** Work that was reported with no begin ends without having been open. */
export function withAttemptEnded(claims: Claims, attempt: string): Claims {
  return withLatest(claims, { ...find(claims, attempt) ?? opened(claims, attempt), phase: "ended" });
}

export function withAttemptGraded(claims: Claims, attempt: string): Claims {
  const held = find(claims, attempt);
  return held ? withReplaced(claims, { ...held, phase: "graded" }) : claims;
}

export function withClaim(claims: Claims, claim: Claim, attempt?: string): Claims {
  if (attempt) return withLatest(claims, { attempt, phase: find(claims, attempt)?.phase ?? "open", claim });
  const latest = claims.attempts.at(-1);
  const awaitsClaim = latest?.phase === "ended" && (!latest.claim || latest.provisional);
  const subject = awaitsClaim ? latest : claims.attempts.findLast(({ phase }) => phase === "open");
  if (subject) return withReplaced(claims, { attempt: subject.attempt, phase: subject.phase, claim });
  // While the latest attempt waits for its receipt, a further claim could be about it or about the next one.
  return latest?.phase === "ended" ? claims : { ...claims, unassigned: claim };
}

export function claimFor(claims: Claims, attempt: string): Claim | undefined {
  return find(claims, attempt)?.claim;
}
