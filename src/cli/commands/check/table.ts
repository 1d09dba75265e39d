import type { CheckState } from "../../../domain/checks/states.ts";
import type { CheckStatus } from "../../../workflows/checks/statuses.ts";
import { countsInWords, reasonFor, weakeningsInWords } from "../../../workflows/checks/wording.ts";
import { columns, styled, type Tone } from "../../output.ts";

const TONES: Record<CheckState, Tone> = {
  passed: "good",
  likely: "warning",
  failed: "bad",
  unknown: "warning",
  stale: "warning",
  never: "faint",
};

export function checksTable(statuses: CheckStatus[], indent: string[] = []): string {
  return columns(statuses.map((status) => {
    const { name, state, command, counts, flaky, weakened, inferred } = status;
    const remarks = [
      reasonFor(status),
      countsInWords(counts, ""),
      flaky && "flaky",
      weakened.length > 0 && `weakened: ${weakeningsInWords(weakened)}`,
      inferred && "inferred",
    ];
    return [...indent, name, styled(TONES[state], state), command, remarks.filter(Boolean).join("; ")];
  }));
}
