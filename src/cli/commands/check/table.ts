import type { CheckState } from "../../../domain/checks/states.ts";
import type { CheckStatus } from "../../../workflows/checks/statuses.ts";
import { reasonFor, somePaths } from "../../../workflows/checks/wording.ts";
import { columns, styled, type Tone } from "../../output.ts";

const TONES: Record<CheckState, Tone> = {
  passed: "good",
  likely: "warning",
  failed: "bad",
  unknown: "warning",
  stale: "warning",
  never: "faint",
};

export function checksTable(standings: CheckStatus[], indent: string[] = []): string {
  return columns(standings.map((standing) => {
    const { name, state, command, changed_tests } = standing;
    const remarks = [reasonFor(standing), changed_tests.length > 0 && `changed tests: ${somePaths(changed_tests)}`];
    return [...indent, name, styled(TONES[state], state), command, remarks.filter(Boolean).join("; ")];
  }));
}
