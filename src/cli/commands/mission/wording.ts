import type { Standing, WorkState } from "../../../domain/missions/work_state.ts";
import { MAX_PROSE_CHARS, MAX_TITLE_CHARS } from "../../../domain/missions/limits.ts";
import { standingInWords } from "../../../workflows/missions/overview.ts";
import { statement } from "../../statement.ts";
import { styled, type Tone } from "../../output.ts";

const TONES: Partial<Record<WorkState, Tone>> = {
  needs_work: "bad",
  in_review: "warning",
  waiting: "faint",
  cancelled: "faint",
};

export function styledStanding(standing: Standing): string {
  const { state, verified_by } = standing;
  const tone = verified_by ? (verified_by === "self" ? "warning" : "good") : TONES[state];
  return tone ? styled(tone, standingInWords(standing)) : standingInWords(standing);
}

export function titleIn(name: string, value: string | undefined): string | undefined {
  return value === undefined ? undefined : statement(name, value, MAX_TITLE_CHARS);
}

export function proseIn(name: string, value: string | undefined): string | undefined {
  return value === undefined ? undefined : statement(name, value, MAX_PROSE_CHARS);
}
