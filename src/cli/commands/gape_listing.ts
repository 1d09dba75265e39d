import { clip } from "../../platform/text.ts";
import { columns, styled } from "../output.ts";

const MAX_ROWS = 40;
const MAX_NAMES = 6;
const MAX_CELL_CHARS = 240;

/** A heading over indented rows, or nothing when there are none. `rest` says where the rows that do not fit are. */
export function listing(heading: string, rows: string[][], rest: string): string[] {
  if (rows.length === 0) return [];
  const shown = rows.slice(0, MAX_ROWS).map((row) => ["", ...row.map((cell) => clip(cell, MAX_CELL_CHARS))]);
  const more = rows.length > MAX_ROWS ? `\n  and ${rows.length - MAX_ROWS} more; ${rest}` : "";
  return [`${styled("strong", heading)}\n${columns(shown)}${more}`];
}

export function someOf(names: string[]): string {
  const more = names.length > MAX_NAMES ? ` and ${names.length - MAX_NAMES} more` : "";
  return names.slice(0, MAX_NAMES).join(", ") + more;
}

export const JSON_LISTS_ALL = "--json lists all";
