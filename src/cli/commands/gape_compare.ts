import { resolve } from "node:path";
import { type Changes, compareSnapshots, type Differences } from "../../adapters/gape/comparison.ts";
import type { FileChanges } from "../../adapters/gape/file_changes.ts";
import { type FileDetail, parseSnapshot, type Snapshot } from "../../adapters/gape/format.ts";
import { MAX_DOCUMENT_BYTES, readBounded } from "../../platform/files.ts";
import type { JsonObject } from "../../platform/json.ts";
import { Refusal } from "../../platform/refusal.ts";
import { clip } from "../../platform/text.ts";
import { defineCommand } from "../command.ts";
import { JSON_OPTION, print, printJson } from "../output.ts";
import { JSON_LISTS_ALL, listing, someOf } from "./gape_listing.ts";

const MAX_REASON_CHARS = 200;

const FILE_HEADINGS: Record<FileDetail, string> = {
  file: "Files",
  folder: "Files, by folder (a snapshot had too many to list)",
  component: "Files, by component (a snapshot is older, or had too many to list)",
};

/** The list of files says more than these do. */
const UNSHOWN_FIELDS = ["file_count", "files_digest", "digest"];

function readSnapshot(path: string): Snapshot {
  const bytes = readBounded(resolve(path), MAX_DOCUMENT_BYTES, "FILE_UNAVAILABLE", "INPUT_TOO_LARGE");
  try {
    return parseSnapshot(bytes, "file");
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const reason = clip(error.message.split("\n")[0] ?? "", MAX_REASON_CHARS);
    throw new Refusal("INVALID_INPUT", `${path} is not a snapshot that this version can read (${reason})`, {
      next_action: "Give two files as gape snapshot wrote them. If one was edited, take it again.",
    });
  }
}

function valueText(value: unknown): string {
  return [value ?? []].flat().join(", ") || "(none)";
}

/** Such as "version 1 -> 2". */
function changeText({ before, after }: JsonObject): string {
  return Object.entries(after as JsonObject)
    .filter(([field]) => !UNSHOWN_FIELDS.includes(field))
    .map(([field, value]) => `${field} ${valueText((before as JsonObject)[field])} -> ${valueText(value)}`)
    .join("; ");
}

/** `nameFields` say which item a row is about. `detailField` is shown beside one that was added or removed. */
function rowsOf({ added, removed, changed }: Changes, nameFields: string[], detailField: string): string[][] {
  const names = (item: JsonObject): string[] => nameFields.map((field) => valueText(item[field]));
  return [
    ...added.map((item) => ["added", ...names(item), valueText(item[detailField])]),
    ...removed.map((item) => ["removed", ...names(item), valueText(item[detailField])]),
    ...changed.map((item) => ["changed", ...names(item), changeText(item)]),
  ];
}

function fileRows(files: FileChanges): string[][] {
  const kinds = ["added", "removed", "changed", "unknown"] as const;
  return kinds.flatMap((kind) => (files[kind] ?? []).map((path) => [kind, path]));
}

function comparisonText(found: Differences): string {
  const components = { ...found.components, changed: found.components.changed.filter(changeText) };
  const sections: [heading: string, rows: string[][]][] = [
    [FILE_HEADINGS[found.files.detail], fileRows(found.files)],
    ["Components", rowsOf(components, ["id"], "runtime")],
    ["Dependencies", rowsOf(found.dependencies, ["component", "name", "scope"], "version")],
    ["Edges, from and to", rowsOf(found.edges, ["from", "to"], "kinds")],
    ["Interfaces", rowsOf(found.interfaces, ["path"], "kind")],
    ["Warnings", rowsOf(found.warnings, ["path", "code"], "message")],
    ["New cycles", found.new_cycles.map((members) => [someOf(members)])],
  ];
  const listings = sections.flatMap(([heading, rows]) => listing(heading, rows, JSON_LISTS_ALL));
  if (listings.length === 0) {
    // Whole digests see a change that the short ones of the file index may miss.
    listings.push(found.components.changed.length > 0 ? "Files changed; --json says where." : "Nothing changed.");
  }
  return [...(found.readers ? [`Note: ${found.readers.note}`] : []), ...listings].join("\n\n");
}

export const command = defineCommand({
  operands: ["BEFORE", "AFTER"],
  options: JSON_OPTION,
  details: "Both are files that gape snapshot wrote; neither need be registered. Differences do not make it fail.",
  example: "before.json after.json",
  run(values, [before, after]) {
    const comparison = compareSnapshots(readSnapshot(before as string), readSnapshot(after as string));
    if (values.json) return printJson(comparison);
    print(comparisonText(comparison));
  },
});
