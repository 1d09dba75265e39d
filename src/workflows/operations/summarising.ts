import { join } from "node:path";
import type { OperationResult } from "../../domain/operations/results.ts";
import { sha256 } from "../../platform/digest.ts";
import { isObject, type JsonObject, jsonPointer } from "../../platform/json.ts";
import { writePrivateFileOnce } from "../../platform/private_files.ts";
import { clip, jsonBytes, prettyJson } from "../../platform/text.ts";

/** Leaves room in a result for the envelope, and for an administrator's finding beside a late result. */
const MAX_PAYLOAD_BYTES = 36_000;

interface Cut {
  maxItems: number;
  maxDepth: number;
}

/** Tried in order until the payload fits. The last keeps no entry, so it always does. */
const CUTS: Cut[] = [
  ...[200, 100, 50, 25, 12, 6, 3].map((maxItems) => ({ maxItems, maxDepth: 8 })),
  { maxItems: 3, maxDepth: 3 },
  { maxItems: 0, maxDepth: 0 },
];

/** Objects keep more entries than lists do, because their keys are mostly field names. */
const MIN_KEYS = 24;

function entryLimit(container: object, { maxItems, maxDepth }: Cut, depth: number): number {
  if (depth >= maxDepth) return 0;
  return Array.isArray(container) ? maxItems : Math.max(maxItems, MIN_KEYS);
}

/** Notes in `omitted` how many entries it left out, by JSON pointer. */
function shorten(value: unknown, cut: Cut, path: PropertyKey[], omitted: Record<string, number>): unknown {
  if (typeof value === "string") return clip(value, 500);
  if (!Array.isArray(value) && !isObject(value)) return value;
  const entries = Object.entries(value);
  const limit = entryLimit(value, cut, path.length);
  if (entries.length > limit) omitted[jsonPointer(path)] = entries.length - limit;
  const kept = entries.slice(0, limit).map(([key, child]) => [key, shorten(child, cut, [...path, key], omitted)]);
  return Array.isArray(value) ? kept.map(([, child]) => child) : Object.fromEntries(kept);
}

function writeReport(payload: JsonObject, stateDirectory: string): JsonObject {
  const report = prettyJson(payload);
  const full_report_sha256 = sha256(report);
  const full_report_path = join(stateDirectory, "reports", `${full_report_sha256}.json`);
  writePrivateFileOnce(full_report_path, report);
  return { full_report_path, full_report_sha256 };
}

/**
 * A payload too large for a result keeps its shape and its first entries. The whole of it goes to a private file,
 * if there is a folder to write to.
 */
export function summarisedIfLarge(result: OperationResult, stateDirectory: string | undefined): OperationResult {
  if (jsonBytes(result.payload) <= MAX_PAYLOAD_BYTES) return result;
  const report = stateDirectory === undefined ? {} : writeReport(result.payload, stateDirectory);
  const { native_return } = result.payload;
  const summaries = CUTS.values().map((cut) => {
    const omitted: Record<string, number> = {};
    const kept = shorten(result.payload, cut, [], omitted) as JsonObject;
    return { ...kept, native_return, truncated: true, omitted, ...report };
  });
  return {
    ...result,
    payload: summaries.find((summary) => jsonBytes(summary) <= MAX_PAYLOAD_BYTES) as OperationResult["payload"],
  };
}
