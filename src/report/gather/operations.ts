import type { GuardedEnding } from "../../domain/operations/events.ts";
import { isUncertain, type OperationState } from "../../domain/operations/fold.ts";
import { loadOperation, operationStreams } from "../../domain/operations/journal.ts";
import type { Entry, Item, Tone } from "../model.ts";
import { asItStood, eachAsItStood } from "./past.ts";
import { agentLink, factsOf, type Gathering, type Source } from "./source.ts";

/** An entry, with what the operation's state is once that has happened. */
type Step = Entry & { at: number; state: string };

const ENDINGS: Record<GuardedEnding["outcome"], { did: string; state: string; tone: Tone }> = {
  "succeeded": { did: "showed that it succeeded", state: "succeeded", tone: "good" },
  "failed": { did: "showed that it failed", state: "failed", tone: "bad" },
  "unknown": { did: "showed its end, but not its status", state: "ended, status unknown", tone: "warning" },
  "did-not-run": { did: "showed that it never ran", state: "did not run", tone: "neutral" },
};

function stepsOf(gathering: Gathering, operation: OperationState): Step[] {
  const { reserved, recorded, unanswered, ended, resolved, allowed } = operation;
  const uncertain = { state: "uncertain", tone: "warning" } as const;
  const who = reserved.by ? agentLink(gathering, reserved.by) : "an anonymous caller";
  const steps: Step[] = [{ at: reserved.at, who, did: "started it", ...uncertain }];
  if (unanswered) {
    steps.push({ at: unanswered.at, who: "it", did: "gave no result", text: unanswered.cause, ...uncertain });
  }
  if (recorded) {
    const { state, tone } = ENDINGS[recorded.result.payload.native_return === "Ok" ? "succeeded" : "failed"];
    steps.push({ at: recorded.at, who: "it", did: state, text: recorded.result.reason, state, tone });
  }
  if (ended) steps.push({ at: ended.at, who: "the host", ...ENDINGS[ended.outcome] });
  if (resolved) {
    const finding = resolved.outcome.replaceAll("-", " ");
    const did = `found that it ${finding}`;
    steps.push({ at: resolved.at, who: "a person", did, text: resolved.note, state: `${finding}, by a person's word` });
  }
  if (allowed) {
    const did = "let it run once more";
    steps.push({ at: allowed.at, who: "a person", did, text: allowed.note, state: "allowed once more" });
  }
  return steps.sort((a, b) => a.at - b.at);
}

function projectOf({ reserved: { guard, request } }: OperationState): string | undefined {
  return guard && String(request.project);
}

async function describeOperation(gathering: Gathering, id: string): Promise<Item> {
  const { state: operation } = await asItStood(gathering, operationStreams, await loadOperation(gathering.tx, id));
  const { tool, guard, request } = operation.reserved;
  const steps = stepsOf(gathering, operation);
  // That no result came says nothing more once a person or the host has spoken.
  const { state, tone = "neutral" } = steps.findLast((step) => step.state !== "uncertain") ?? steps[0] as Step;
  return {
    id,
    title: tool,
    state,
    tone,
    at: steps.at(-1)?.at,
    project: projectOf(operation),
    labels: [guard ? "guarded call" : "adapter"],
    facts: factsOf({ "Once rule": guard?.rule, "Request": guard ? undefined : JSON.stringify(request) }),
    story: steps.map(({ state: _, ...entry }) => entry),
  };
}

export async function operationSource(gathering: Gathering): Promise<Source> {
  const candidates = await Array.fromAsync(eachAsItStood(gathering, operationStreams), ({ id, state }) => ({
    id,
    first: state.reserved.at,
    last: stepsOf(gathering, state).at(-1)?.at,
    project: projectOf(state),
    isOpen: isUncertain(state),
    owner: state.reserved.by,
  }));
  return { candidates, describe: (id) => describeOperation(gathering, id) };
}
