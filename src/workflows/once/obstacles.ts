// Which earlier attempt, if any, keeps a guarded call from running.
import { digestOfJson, hmacSha256 } from "../../platform/digest.ts";
import type { FilesSeen, Guard } from "../../domain/operations/events.ts";
import { isUncertain } from "../../domain/operations/fold.ts";
import { shareProject, successorsAmong } from "../../domain/operations/guarded.ts";
import type { Operation } from "../../domain/operations/journal.ts";
import type { OnceRule, Reading } from "../../config/rules.ts";
import { actionOf, actionsOf, type Match } from "../../domain/once/matching.ts";
import { withDigests } from "../../domain/once/readings.ts";
import { mayRunAgain } from "../../domain/once/repeats.ts";
import { isSameCall } from "./same_call.ts";

const WORD_DIGEST_CHARS = 16;

export function readingsUnder(secret: string, readings: Reading[]): Reading[] {
  return readings.map((one) => withDigests(one, (text) => hmacSha256(secret, text).slice(0, WORD_DIGEST_CHARS)));
}

/** Differs when a rule comes to count other files. */
export function basisOf({ per, files }: OnceRule): string {
  return digestOfJson([per, files ?? null]).slice(0, WORD_DIGEST_CHARS);
}

/** A rule in a project. */
export interface RuleInProject extends Pick<Guard, "projects" | "marks"> {
  rule: OnceRule;
  /** The names of all the project's rules. */
  names: string[];
  /** Whether a project that was at this path has left it. */
  isGone(path: string): boolean;
}

/** The attempts that were made under this rule, by its present name or an earlier one. */
export function attemptsUnder(wanted: RuleInProject, all: Operation[]): Operation[] {
  const actions = actionsOf(wanted.rule);
  return all.filter(({ state: { reserved: { guard, tool, request } } }) => {
    if (!guard) return false;
    const isMoved = guard.marks?.some((mark) => wanted.marks?.includes(mark)) && wanted.isGone(String(request.project));
    if (!shareProject(guard, { ...guard, projects: wanted.projects }) && !isMoved) return false;
    return guard.rule === wanted.rule.name ||
      (!wanted.names.includes(guard.rule) && (guard.actions ?? [actionOf(tool)]).some((one) => actions.includes(one)));
  });
}

function mayBeRepeated({ state: { ended, resolved, allowed } }: Operation, { retry_failed }: OnceRule): boolean {
  const outcome = ended?.line_failed ? "failed" : ended?.outcome;
  return mayRunAgain({ outcome, finding: resolved?.outcome, isAllowed: Boolean(allowed), retryFailed: retry_failed });
}

/** The contents that an attempt counts as made on, for a rule as it now is. Undefined if they have yet to be noted. */
function filesOf(
  { state: { reserved: { guard }, ended, noted = [] } }: Operation,
  rule: OnceRule,
): FilesSeen[] | undefined {
  const basis = basisOf(rule);
  const later = noted.filter((one) => one.basis === basis);
  const isSameBasis = guard?.basis ? guard.basis === basis : guard?.files !== undefined;
  const own = isSameBasis ? [guard ?? {}, ended ?? {}] : [];
  // A run whose end was not seen may have written files, and those must not make it a new one.
  return later.length > 0 || (ended && own.some(({ files }: FilesSeen) => files)) ? [...own, ...later] : undefined;
}

/** Those that would hold up a call, and are not known to have been made on any content that the rule counts. */
export function attemptsToNote(rule: OnceRule, attempts: Operation[]): Operation[] {
  return attempts.filter((one) =>
    rule.per === "files" && !isUncertain(one.state) && !mayBeRepeated(one, rule) && !filesOf(one, rule)
  );
}

export interface Wanted extends Pick<Match, "readings" | "formerSpellings"> {
  rule: OnceRule;
  /** Present if the rule is once for each content. */
  files?: FilesSeen;
}

export interface Obstacle {
  attempt: Operation;
  /**
   * - `same`: `readings` are the two that are the same, and the call's own before its digests.
   * - `former`: it is of format 3, which kept only one digest of the arguments.
   * - `unkeyed`: the key of its digests is lost, so it may be any call.
   * - `used_allowance`: it is another call, which used up the one run that a person allowed of both.
   */
  likeness: "same" | "former" | "unkeyed" | "used_allowance";
  readings?: [earlier: Reading, now: Reading, plain: Reading];
  files?: "same" | "only_untracked_differ" | "noted_later";
}

function likenessOfFiles(attempt: Operation, { rule, files }: Wanted): Obstacle["files"] | false {
  if (!files) return undefined;
  const seen = filesOf(attempt, rule);
  const equal = seen?.find((one) => one.files === files.files) ??
    seen?.find((one) => one.tracked && one.tracked === files.tracked);
  // What could have been repeated was never noted, and takes up an allowance whatever its files.
  if (!equal) return !seen && "noted_later";
  return "basis" in equal && !("rule" in equal)
    ? "noted_later"
    : equal.files === files.files
    ? "same"
    : "only_untracked_differ";
}

/**
 * `attempts` are those under the call's rule, and `keys` the store's. `repeats` names the like ones that do not stand in
 * its way, of which it would be the next.
 */
export function judgeCall(
  wanted: Wanted,
  attempts: Operation[],
  keys: Map<string, string>,
): { obstacle?: Obstacle; repeats: string[] } {
  const { rule, readings: plain, formerSpellings } = wanted;
  const digested = new Map([...keys].map(([id, secret]) => [id, readingsUnder(secret, plain)]));
  const likenessOf = (attempt: Operation): Obstacle | undefined => {
    const { guard, identity } = attempt.state.reserved;
    const files = likenessOfFiles(attempt, wanted);
    if (files === false) return undefined;
    if (!guard?.key) {
      const isSame = formerSpellings.some((words) => digestOfJson([guard?.rule, ...words]) === identity);
      return isSame ? { attempt, likeness: "former", files } : undefined;
    }
    const now = digested.get(guard.key);
    if (!now) return { attempt, likeness: "unkeyed", files };
    for (const [place, one] of now.entries()) {
      const earlier = guard.readings?.find((other) => isSameCall(rule, other, one));
      if (earlier) return { attempt, likeness: "same", readings: [earlier, one, plain[place] as Reading], files };
    }
    return undefined;
  };

  const successors = successorsAmong(attempts);
  const like = new Map(attempts.flatMap((one) => likenessOf(one) ?? []).map((one) => [one.attempt.id, one]));
  // The map grows as it is read.
  for (const { attempt: { id, state } } of like.values()) {
    const next = state.allowed && successors.get(id);
    if (next && !like.has(next.id)) like.set(next.id, { attempt: next, likeness: "used_allowance" });
  }
  const latest = [...like.values()].filter(({ attempt }) => !successors.has(attempt.id));
  return {
    obstacle: latest.findLast(({ attempt }) => !mayBeRepeated(attempt, rule)),
    repeats: latest.map(({ attempt }) => attempt.id),
  };
}
