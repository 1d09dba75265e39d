import { resolve } from "node:path";
import { readBounded } from "../../../platform/files.ts";
import { storableText } from "../../../platform/json.ts";
import { Refusal } from "../../../platform/refusal.ts";
import { decodeText } from "../../../platform/text.ts";
import { Leak, MIN_LEAK_CHARS } from "../../../workspace/redaction/leak.ts";
import { redact, type Redaction } from "../../../workspace/redaction/redact.ts";
import { withWorkspace } from "../../../workspace/workspace.ts";
import { defineCommand, required } from "../../command.ts";
import { statement } from "../../statement.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";
import { JSON_OPTION, print, printJson } from "../../output.ts";

const MAX_LEAK_BYTES = 65_536;
const LISTED_STREAMS = 20;

/** Editors and `echo` add a line break, which is no part of the secret. */
function readLeak(path: string): Leak {
  const text = storableText(decodeText(readBounded(path, MAX_LEAK_BYTES, "FILE_UNAVAILABLE"))).trim();
  if (text.length >= MIN_LEAK_CHARS) return new Leak(text);
  throw new Refusal("INVALID_ARGUMENTS", `${path} holds fewer than ${MIN_LEAK_CHARS} characters`, {
    next_action: "Put the whole secret in the file. For a shorter one, add the words that stand beside it.",
  });
}

function summaryOf({ marker, events, streams, revoked_credentials, report_files, backups }: Redaction): string {
  const lines: string[] = [];
  if (events > 0) lines.push(`Replaced the text with ${marker} in ${events} events, of:`);
  for (const { kind, id } of streams.slice(0, LISTED_STREAMS)) lines.push(`  ${kind} ${JSON.stringify(id)}`);
  if (streams.length > LISTED_STREAMS) lines.push(`  and ${streams.length - LISTED_STREAMS} more`);
  if (report_files > 0) lines.push(`Replaced it in ${report_files} files of .packr/reports.`);
  if (revoked_credentials > 0) lines.push("It was an agent's proof, which no longer works.");
  if (lines.length === 0) lines.push("The record does not hold that text. If you expected it to, check its spelling.");
  if (backups.length > 0) lines.push("These backups still have it:", ...backups.map((path) => `  ${path}`));
  lines.push(
    "Exports, reports and copies made elsewhere may have it too. Revoke the secret, and delete the text file.",
  );
  return lines.join("\n");
}

export const command = defineCommand({
  options: {
    "text-file": { value: "FILE", help: "A file that holds the text and nothing else" },
    "note": { value: "TEXT", help: "Why, for the record" },
    ...LOCATION_OPTIONS,
    ...JSON_OPTION,
  },
  details: "It cannot be undone. Servers may keep running. The text comes from a file to keep it out of your history.",
  example: "--text-file leaked.txt --workspace /srv/project",
  async run(values) {
    const leak = readLeak(resolve(required("--text-file", values["text-file"])));
    const note = values.note && statement("--note", values.note);
    const redaction = await withWorkspace(findLocation(values), (workspace) => redact(workspace, leak, note));
    if (values.json) printJson(redaction);
    else print(summaryOf(redaction));
  },
});
