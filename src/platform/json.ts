export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The value of strict JSON text, or undefined when it is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** `events[0].id` for `["events", 0, "id"]`. */
export function jsonPath(segments: readonly PropertyKey[]): string {
  const path = segments.map((key) => typeof key === "number" ? `[${key}]` : `.${String(key)}`).join("");
  return path.replace(/^\./, "") || "$";
}
