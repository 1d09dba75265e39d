// What an agent is told when an earlier attempt stands in its call's way. It never says that this call ran if only a
// like one did.
import { commandOn, type Setup } from "../../config/setup.ts";
import type { Obstacle } from "./obstacles.ts";
import { differencesOf } from "../../domain/once/readings.ts";
import type { Operation } from "../../domain/operations/journal.ts";
import { isoTime } from "../../platform/clock.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Transaction } from "../../store/store.ts";
import { quotedName } from "../agents/agent_names.ts";
import type { GuardedCall } from "./guarded_calls.ts";

export function resolveCommand(setup: Setup, ref: string, outcome = "happened|did-not-happen"): string {
  return commandOn(setup, ["operations", "resolve"], ref, ["--outcome", outcome, "--note", "how you know"]);
}

async function startInWords(
  tx: Transaction,
  { id, state: { reserved: { tool, by, at } } }: Operation,
): Promise<string> {
  return `${JSON.stringify(tool)} was started at ${isoTime(at)} by ${await quotedName(tx, by)}, as ${id}`;
}

function endInWords({ state: { ended, resolved } }: Operation): string {
  if (ended?.outcome === "succeeded") return "it succeeded";
  if (resolved) return "a person found that it happened";
  if (ended?.line_failed) return "its line failed, before it or in it";
  return ended?.outcome === "failed" ? "it failed, and may have half happened" : "it ended with its status hidden";
}

const OF_LIKENESS: Record<Obstacle["likeness"], string | undefined> = {
  same: undefined,
  former: "an earlier release recorded that one, without its folder or its variables",
  unkeyed: "the key to that one's arguments is lost, so they may be any",
  used_allowance: "that one used the one more run that a person allowed of a call like both",
};

const OF_FILES: Record<NonNullable<Obstacle["files"]>, string | undefined> = {
  same: undefined,
  only_untracked_differ: "only files that Git does not track have changed since",
  noted_later: "the files that it left were not seen, so it counts as made on these",
};

export async function alreadyRan(
  tx: Transaction,
  obstacle: Obstacle,
  call: GuardedCall,
  setup: Setup,
): Promise<Refusal> {
  const { attempt, likeness, readings, files } = obstacle;
  const differences = [
    OF_LIKENESS[likeness],
    attempt.state.reserved.tool === call.declared ? undefined : `this one is by ${JSON.stringify(call.declared)}`,
    ...readings ? differencesOf(...readings) : [],
    files && OF_FILES[files],
  ].filter(Boolean);
  const message = [
    `The rule "${call.rule.name}" allows one run with these arguments${call.rule.per === "files" ? " and files" : ""}.`,
    `${await startInWords(tx, attempt)}, and ${endInWords(attempt)}.`,
    differences.length > 0 &&
    `That was a like call, which counts as the same, and this very one may never have run: ${differences.join("; ")}.`,
  ];
  return new Refusal("OPERATION_ALREADY_RAN", message.filter(Boolean).join(" "), {
    next_action: "Do not run it another way. If it has to run again, show your person this command, " +
      `for their own terminal:\n${commandOn(setup, ["operations", "allow"], attempt.id)}`,
  });
}

/** `mayBeThisCall` says that the host gives its calls no ID, and this one has the same text. */
export async function stillOpen(
  tx: Transaction,
  open: Operation,
  { rule }: GuardedCall,
  setup: Setup,
  mayBeThisCall: boolean,
): Promise<Refusal> {
  const doubt = open.state.unanswered?.cause ?? "it is still running, or its end was never seen";
  const message = `${await startInWords(tx, open)}, and ${doubt}. Until that is settled, nothing runs under the rule ` +
    `"${rule.name}".${mayBeThisCall ? " If that is this very call, the hook is installed twice." : ""}`;
  return new Refusal("RECONCILIATION_REQUIRED_NO_REINVOKE", message, {
    next_action: "Do not run it another way. Find out whether it happened, and show your person this command, " +
      `for their own terminal (with --outcome happened, if it did):\n${
        resolveCommand(setup, open.id, "did-not-happen")
      }`,
  });
}
