import type { Standing, WorkState } from "../../../domain/missions/work_state.ts";
import { MAX_DEPENDENCIES, MAX_PROSE_CHARS, MAX_TITLE_CHARS, PRIORITIES } from "../../../domain/missions/limits.ts";
import { standingInWords } from "../../../workflows/missions/overview.ts";
import { UsageError } from "../../command.ts";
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

export const PRIORITY_OPTION = {
  value: "N",
  choices: Array.from({ length: PRIORITIES.last + 1 }, (_, priority) => String(priority)),
  help:
    `From ${PRIORITIES.first}, which is handed out first, to ${PRIORITIES.last}; a new task has ${PRIORITIES.usual}`,
};

export function priorityIn(value: string | undefined): number | undefined {
  return value === undefined ? undefined : Number(value);
}

export function afterIn(ids: string[] | undefined): string[] | undefined {
  if (ids && ids.length > MAX_DEPENDENCIES) throw new UsageError(`--after takes at most ${MAX_DEPENDENCIES} IDs`);
  if (ids?.includes("")) throw new UsageError("--after is empty");
  return ids;
}
