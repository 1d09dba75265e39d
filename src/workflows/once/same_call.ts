import type { OnceRule, Reading } from "../../config/rules.ts";
import { haveNoNameInCommon, isSameReading } from "../../domain/once/readings.ts";

export function isSameCall(rule: OnceRule, a: Reading, b: Reading): boolean {
  return isSameReading(a, b, rule.per_folder ?? false) && !(rule.tool && haveNoNameInCommon(a, b));
}
