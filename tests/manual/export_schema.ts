// Reads the tables of docs/reference/export.md, and names fields so that the page, an export and the types can be compared.
// A field's name is "STREAM event KIND.FIELD", or "STREAM object HOLDER.FIELD" for one inside the field HOLDER.
import { join } from "node:path";
import { PROJECT_ROOT } from "../../scripts/project.ts";

const PAGE = Deno.readTextFileSync(join(PROJECT_ROOT, "docs/reference/export.md"));

const namesIn = (cell) => [...cell.matchAll(/`([\w?]+)`/g)].map(([, name]) => name);

function rowsOf(section, header) {
  const table = section.split("\n\n").find((block) => block.startsWith(`| ${header} |`)) ?? "";
  return table.trim().split("\n").slice(2).map((row) => row.split("|").slice(1, 3).map((cell) => cell.trim()));
}

export const LINE_FIELDS = rowsOf(PAGE, "Field").flatMap(([name]) => namesIn(name));
export const STREAMS = [];
/** An optional field ends in "?". */
export const LISTED = new Set();
/** The objects that may have any fields, as "STREAM object HOLDER". */
const OPEN = new Set();

for (const section of PAGE.split(/^### /m).slice(1)) {
  const [stream] = namesIn(section);
  STREAMS.push(stream);
  const events = rowsOf(section, "Event");
  const allKinds = events.flatMap(([kinds]) => namesIn(kinds));
  for (const [kinds, fields] of events) {
    for (const kind of kinds === "All" ? allKinds : namesIn(kinds)) {
      for (const field of ["kind", ...namesIn(fields)]) LISTED.add(`${stream} event ${kind}.${field}`);
    }
  }
  for (const [holders, fields] of rowsOf(section, "Object")) {
    for (const holder of namesIn(holders)) {
      if (fields === "Any") OPEN.add(`${stream} object ${holder}`);
      for (const field of namesIn(fields)) LISTED.add(`${stream} object ${holder}.${field}`);
    }
  }
}

function fieldsIn(value, stream, owner) {
  if (Array.isArray(value)) return value.flatMap((item) => fieldsIn(item, stream, owner));
  if (value === null || typeof value !== "object" || OPEN.has(`${stream} ${owner}`)) return [];
  return Object.entries(value).flatMap(([field, inner]) => [
    `${stream} ${owner}.${field}`,
    ...fieldsIn(inner, stream, `object ${field}`),
  ]);
}

export function unlistedFields(lines) {
  const fields = lines.flatMap(({ kind, event }) => fieldsIn(event, kind, `event ${event.kind}`));
  return [...new Set(fields)].filter((field) => !LISTED.has(field) && !LISTED.has(`${field}?`));
}
