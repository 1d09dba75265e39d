import { unixSeconds } from "../platform/clock.ts";
import { UsageError } from "./command.ts";

const UNIT_SECONDS: Record<string, number> = { m: 60, h: 3600, d: 86_400, w: 604_800 };

const AGE = /^(\d{1,5})([mhdw])$/;
const DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?))?$/;

/** `Date` would take the 31st of February for a day in March. */
function isRealDay(day: string): boolean {
  return new Date(day).toJSON()?.startsWith(day) ?? false;
}

/** An age or a date, in Unix seconds. It is local time unless it names a zone, and a day alone is its start or end. */
export function timeIn(name: string, value: string | undefined, edge: "start" | "end"): number | undefined {
  if (value === undefined) return undefined;
  const [, count, unit = ""] = AGE.exec(value) ?? [];
  if (count) return unixSeconds() - Number(count) * (UNIT_SECONDS[unit] as number);
  const [, day = "", time = edge === "start" ? "00:00" : "23:59:59.999"] = DATE.exec(value) ?? [];
  const milliseconds = isRealDay(day) ? Date.parse(`${day}T${time}`) : NaN;
  if (!Number.isNaN(milliseconds)) return milliseconds / 1000;
  throw new UsageError(`${name} must be an age such as 30m, 12h, 7d or 2w, or a date such as 2026-03-01T09:30`);
}
