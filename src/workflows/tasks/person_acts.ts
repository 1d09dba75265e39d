// What a person says of a mission or a task. These are reached from the command line alone.
import type { Setup } from "../../config/setup.ts";
import type { Amendment, Draft } from "../../domain/missions/draft.ts";
import type { Voice } from "../../domain/missions/events.ts";
import { loadMission } from "../../domain/missions/journal.ts";
import { detailsOf, priorityOf, titleOf } from "../../domain/missions/state.ts";
import { distinctIds, lockOrder, requirePossibleOrder } from "../../domain/missions/work_order.ts";
import { withStanding, type Work } from "../../domain/missions/work_queries.ts";
import { canonicalJson } from "../../platform/digest.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { Store } from "../../store/store.ts";
import { commitDraft } from "../missions/commit_events.ts";
import { stateInWords } from "../missions/overview.ts";
import { dropClaim } from "./claim_locks.ts";

export const PERSON: Voice = { by: "person" };

/** Gives what to write, or undefined if it has been said already. It throws if the work is in no state for it. */
export type PersonAct = (work: Work) => ((draft: Draft) => void) | undefined;

function wrongState({ id, standing }: Work, cannot: string, next_action: string): Refusal {
  const message = `"${id}" cannot be ${cannot}: it is ${stateInWords(standing.state)}`;
  return new Refusal("WRONG_STATE", message, { next_action });
}

const ADD_AGAIN = "If it is wanted after all, add it again with mission add.";

/** A person may accept work at any point, because they may have seen it done by other means. */
export function accept(note: string | undefined): PersonAct {
  return (work) => {
    if (work.state.cancelled) throw wrongState(work, "accepted", ADD_AGAIN);
    if (work.state.accepted_by_person) return undefined;
    return (draft) => {
      draft.giveUp("taken", "A person accepted the work as it stood");
      if (work.state.open_begin || !work.state.final_reached) draft.reachFinalStage("Accepted as it stood");
      draft.receipt(true, note ?? "Accepted");
    };
  };
}

export function reject(note: string | undefined): PersonAct {
  const text = note ?? "A person rejected it, and gave no reason. Ask them what is wanting.";
  return (work) => {
    const { cancelled, open_begin, final_reached, objections } = work.state;
    if (cancelled) throw wrongState(work, "rejected", ADD_AGAIN);
    if (open_begin || !final_reached) {
      throw wrongState(work, "rejected", "Nothing is delivered yet. Use mission amend, release or cancel.");
    }
    const isSaid = objections?.some(({ by, evidence }) => by === "person" && evidence === text);
    return isSaid ? undefined : (draft) => draft.receipt(false, text);
  };
}

export function cancel(note: string | undefined): PersonAct {
  return (work) => {
    if (work.standing.state === "done") throw wrongState(work, "cancelled", "If it is not good, use mission reject.");
    return work.state.cancelled ? undefined : (draft) => draft.giveUp("taken", "A person cancelled it").cancel(note);
  };
}

export function release(note: string | undefined): PersonAct {
  return ({ state }) => {
    if (!state.open_begin) return undefined;
    return (draft) => (note === undefined ? draft : draft.note(note)).giveUp("taken", "A person released it").requeue();
  };
}

export function amend({ title, details, after, priority }: Amendment): PersonAct {
  return ({ id, state }) => {
    if (!state.task && (after || priority !== undefined)) {
      throw new Refusal("WRONG_STATE", `"${id}" is a mission with stages, so it is in no queue`, {
        next_action: "Amend only its title or details. Nothing was changed.",
      });
    }
    const isSame = [undefined, titleOf(state)].includes(title) && [undefined, detailsOf(state)].includes(details) &&
      [undefined, priorityOf(state)].includes(priority) &&
      (!after || canonicalJson(distinctIds(after)) === canonicalJson(state.task?.after));
    return isSame
      ? undefined
      : (draft) => draft.amend({ title, details, after: after && distinctIds(after), priority });
  };
}

/** `after` is what the act makes the task come after, if it changes that. */
export async function actAsPerson(
  { store, setup }: { store: Store; setup: Setup },
  mission_id: string,
  act: PersonAct,
  after?: string[],
): Promise<{ work: Work; changed: boolean }> {
  const { before, work } = await store.write(async (tx) => {
    if (after) await lockOrder(tx, mission_id, after);
    const before = await withStanding(tx, await loadMission(tx, mission_id));
    const write = act(before);
    if (after) await requirePossibleOrder(tx, mission_id, distinctIds(after));
    return { before, work: write ? await commitDraft(tx, before, { voice: PERSON, setup }, write) : before };
  });
  const begin_id = before.state.open_begin?.id;
  if (begin_id && !work.state.open_begin) dropClaim({ root: setup.root, mission_id, begin_id });
  return { work, changed: work !== before };
}
