// The events behind each thing that is done to a task, and behind a person's word on any mission.
import { weakeningInWords } from "../../config/rules.ts";
import { randomUUID } from "node:crypto";
import { clip } from "../../platform/text.ts";
import { overrulingOf } from "./authority.ts";
import { eventTime, keepsOwnClock } from "./clocks.ts";
import {
  type Amended,
  type End,
  type Fact,
  type PassedCheck,
  SOURCE_ROLES,
  type SpokenEvent,
  type Voice,
} from "./events.ts";
import { evolve } from "./fold.ts";
import { MAX_PROSE_CHARS } from "./limits.ts";
import type { MissionState } from "./state.ts";

const ID_CHARS = 8;
export const SHOWN_DIGEST_CHARS = 12;
const NAMED_TESTS = 10;

export type Amendment = Pick<Amended, "title" | "details" | "after" | "priority">;

/** Builds a batch, each event against the state that the one before left. The caller has checked that it is allowed. */
export class Draft {
  readonly events: SpokenEvent[] = [];
  readonly #at: number;
  readonly #voice: Voice;
  readonly #batch: string;
  #state: MissionState;

  /** `batch` is what a retry of the call is recognised by. */
  constructor(state: MissionState, voice: Voice, now: number, batch: string) {
    this.#state = state;
    this.#voice = voice;
    this.#batch = batch;
    this.#at = eventTime(state, keepsOwnClock(state) ? state.last_at : undefined, now);
  }

  #stamp(name: string, voice: Voice = this.#voice): Voice & { id: string; at: number; batch: string } {
    return { ...voice, id: `${name}-${randomUUID().slice(0, ID_CHARS)}`, at: this.#at, batch: this.#batch };
  }

  #add(event: SpokenEvent): this {
    this.events.push(event);
    this.#state = evolve(this.#state, event);
    return this;
  }

  #observe(fact: Fact, value: string | number, evidence: string, checks?: PassedCheck[]): this {
    const voice: Voice = checks ? { by: "checks" } : this.#voice;
    const source = this.#state.mission.sources[SOURCE_ROLES[fact]];
    const overruled = fact === "receipt" ? overrulingOf(this.#state, voice, value === "accepted") : undefined;
    const observed = { fact, value, source, evidence, observed_at: this.#at, overruled, checks };
    return this.#add({ ...this.#stamp(fact, voice), kind: "observe", ...observed });
  }

  #end(ending: Omit<End, keyof Voice | "id" | "at" | "batch" | "kind" | "begin_id">): this {
    return this.#add({ ...this.#stamp("end"), kind: "end", begin_id: this.#state.open_begin?.id as string, ...ending });
  }

  begin(): this {
    return this.#add({ ...this.#stamp("begin"), kind: "begin", action: this.#state.mission.actions[0]?.id as string });
  }

  note(text: string): this {
    return this.#add({ ...this.#stamp("note"), kind: "note", text });
  }

  /** Ends the open attempt, if there is one, with nothing delivered. The time since its begin is not charged. */
  giveUp(given_up: NonNullable<End["given_up"]>, evidence: string): this {
    if (!this.#state.open_begin) return this;
    this.#end({ outcome: "unknown", given_up, evidence, duration_seconds: 0 });
    // A task stays at its stage until somebody finishes it. Another mission's stage has to be seen again.
    if (!this.#state.task) return this;
    const stage = this.#state.objections ? this.#state.facts.stage?.value : this.#state.mission.stages[0];
    return this.#observe("stage", String(stage), "Nothing was delivered");
  }

  deliver(summary: string, unverified_reason?: string, check_states?: End["check_states"]): this {
    return this.#end({ outcome: "ok", evidence: summary, unverified_reason, check_states }).reachFinalStage("Finished");
  }

  reachFinalStage(evidence: string): this {
    return this.#observe("stage", this.#state.mission.stages.at(-1) as string, evidence);
  }

  authorise(fact: "requested" | "budget", value: string | number, evidence: string): this {
    return this.#observe(fact, value, evidence);
  }

  receipt(accepted: boolean, evidence: string): this {
    return this.#observe("receipt", accepted ? "accepted" : "needs-work", evidence);
  }

  receiptOfChecks(checks: PassedCheck[]): this {
    const lines = checks.map(({ name, files_digest, weakened = [] }) => {
      const more = weakened.length > NAMED_TESTS ? ", and more" : "";
      const named = weakened.slice(0, NAMED_TESTS).map(weakeningInWords).join(", ");
      const tests = named && `, with weakened tests: ${named}${more}`;
      return `${name} passed on files ${files_digest.slice(0, SHOWN_DIGEST_CHARS)}${tests}`;
    });
    return this.#observe("receipt", "accepted", clip(lines.join("\n"), MAX_PROSE_CHARS), checks);
  }

  cancel(note: string | undefined): this {
    return this.#add({ ...this.#stamp("cancel"), kind: "cancel", note });
  }

  amend(changes: Amendment): this {
    return this.#add({ ...this.#stamp("amend"), kind: "amend", ...changes });
  }

  /** A mission with stages is in no queue, so nothing is written for one. */
  requeue(after?: string[]): this {
    return this.#state.task ? this.#add({ ...this.#stamp("requeue"), kind: "requeue", after }) : this;
  }
}
