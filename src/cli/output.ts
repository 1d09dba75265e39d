import type { Refusal } from "../platform/refusal.ts";
import { printable } from "../platform/text.ts";

export const JSON_OPTION = { json: { help: "Print the result as JSON" } } as const;

export const EMPTY_RECORD = "The record is empty. If that is a surprise, check the workspace's path and settings.";

/** Everything that a command prints passes through here, so stored text never reaches a terminal raw. */
export function print(text: string): void {
  console.log("%s", printable(text));
}

export function warn(text: string): void {
  console.error("%s", printable(text));
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

export function warnOfRefusal({ code, message, next_action }: ReturnType<Refusal["body"]>): void {
  warn(`${code}: ${message.includes("\n") ? `\n${message}`.replaceAll("\n", "\n  ") : message}\nNext: ${next_action}`);
}

/** Aligns rows. Each cell is kept to one line, so that its text cannot pass for another row. */
export function columns(rows: string[][]): string {
  const cells = rows.map((row) => row.map((cell) => printable(cell.replace(/\s+/g, " "))));
  const widths = cells.reduce<number[]>((most, row) => row.map((cell, i) => Math.max(most[i] ?? 0, cell.length)), []);
  return cells.map((row) => row.map((cell, i) => cell.padEnd(widths[i] ?? 0)).join("  ").trimEnd()).join("\n");
}
