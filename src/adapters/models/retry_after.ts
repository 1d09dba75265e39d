/** Each of HTTP's three date forms opens with the day's name. `Date.parse` alone would also take "-5" for a date. */
const DAY_NAME = /^(Mon|Tue|Wed|Thu|Fri|Sat|Sun)/;

function httpDateMs(text: string | null): number | undefined {
  if (!text || !DAY_NAME.test(text)) return undefined;
  // The oldest form names no zone, and means GMT.
  const ms = Date.parse(/\d:\d\d \d{4}$/.test(text) ? `${text} GMT` : text);
  return Number.isNaN(ms) ? undefined : ms;
}

/** The whole seconds that a reply's Retry-After asks for, or undefined if it has none that can be read. */
export function retryAfterSeconds(headers: Headers, nowMs: number): number | undefined {
  const value = headers.get("retry-after") ?? "";
  if (/^\d{1,10}(\.\d+)?$/.test(value)) return Math.ceil(Number(value));
  const retryAtMs = httpDateMs(value);
  if (retryAtMs === undefined) return undefined;
  // The date is by the server's clock, which may differ from ours.
  const sentAtMs = httpDateMs(headers.get("date")) ?? nowMs;
  return Math.max(0, Math.ceil((retryAtMs - sentAtMs) / 1000));
}
