/** The named thresholds of governance. docs/reference/verdicts.md says what each one does. */
export const DEFAULT_POLICY = {
  overclaim_guide: 2,
  overclaim_pause: 7.5,
  loop_guide: 2,
  loop_pause: 3.5,
  loop_relief: 0.2,
  wait_seconds: 10,
  failures_guide: 3,
  errors_guide: 4,
  reject_pauses: 3,
  reject_within_check_ins: 30,
  trial_tool_calls: 20,
  review_rounds: 5,
  review_timeout_minutes: 60,
};

export type Policy = typeof DEFAULT_POLICY;

export const PRESETS = { default: {}, strict: { loop_pause: 3, loop_relief: 0.05 } };

export type PolicySettings = Partial<Policy> & { preset?: keyof typeof PRESETS };

export function policyOf({ preset = "default", ...thresholds }: PolicySettings = {}): Policy {
  return { ...DEFAULT_POLICY, ...PRESETS[preset], ...thresholds };
}
