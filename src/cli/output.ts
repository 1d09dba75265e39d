import type { ErrorBody } from "../platform/refusal.ts";
import { printable } from "../platform/text.ts";
import { forStream, widthOf } from "./terminal.ts";

export { styled, type Tone } from "./terminal.ts";

export const JSON_OPTION = { json: { help: "Print the result as JSON" } } as const;

export const EMPTY_RECORD = "The record is empty. If that is a surprise, check the workspace's path and settings.";

/** Everything that a command prints passes through here, so stored text never reaches a terminal raw. */
export function print(text: string): void {
  console.log("%s", forStream(printable(text), Deno.stdout));
}

export function warn(text: string): void {
  console.error("%s", forStream(printable(text), Deno.stderr));
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

export function warnOfRefusal({ code, message, next_action }: ErrorBody): void {
  // An unexpected error's message may quote a user's text, and standard error ends up in logs.
  const text = code === "INTERNAL_ERROR" ? "The program failed unexpectedly" : message;
  // A message of several lines starts on a line of its own, indented below its code.
  const shown = text.includes("\n") ? `\n${text}`.replaceAll("\n", "\n  ") : text;
  warn(`${code}: ${shown}\nNext: ${next_action}`);
}

/** Aligns rows. Each cell is kept to one line, so that its text cannot pass for another row. */
export function columns(rows: string[][]): string {
  const cells = rows.map((row) => row.map((cell) => printable(cell.replace(/\s+/g, " "))));
  const widths: number[] = [];
  for (const row of cells) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, widthOf(cell));
  }
  const padded = cells.map((row) =>
    row.map((cell, column) => cell + " ".repeat((widths[column] ?? 0) - widthOf(cell)))
  );
  return padded.map((row) => row.join("  ").trimEnd()).join("\n");
}

/** An ISO time to the minute, in this machine's time zone. */
export function localTime(iso: string): string {
  const time = new Date(iso);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", " ");
}
