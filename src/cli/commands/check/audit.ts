import { homedir } from "node:os";
import { resolve } from "node:path";
import { statIfPresent } from "../../../platform/files.ts";
import { Refusal } from "../../../platform/refusal.ts";
import { percent } from "../../../platform/wording.ts";
import { type Audit, audit, totalOf } from "../../../workflows/audit/audit.ts";
import { usualFolders } from "../../../workflows/audit/transcripts.ts";
import { defineCommand } from "../../command.ts";
import { columns, JSON_OPTION, localTime, print, printJson } from "../../output.ts";

const METHOD = "Edits are inferred from the agents' calls, so a change by a person or by a script is not seen.";

const MEANINGS = {
  backed: "the tests had passed, with no edit since",
  partial: "only some of the tests had passed",
  failed: "the last run had failed",
  stale: "files were edited after the last run",
  never: "no test had run in the session",
  unknown: "the transcript does not show enough",
};

function inWords({ claims, projects, worst, transcripts, unread }: Audit, paths: string[]): string {
  const total = totalOf(claims);
  const findings = Object.keys(MEANINGS) as (keyof typeof MEANINGS)[];
  const faults = Object.entries(unread).filter(([, count]) => count > 0)
    .map(([what, count]) => `${what.replace("_", " ")}: ${count}`);
  const byProject = projects.map((one) => [one.project, ...findings.map((name) => `${one.claims[name]}`), one.rules]);
  const cases = worst.map((one) => [one.at ? localTime(one.at) : "", one.finding, one.project, one.transcript]);
  return [
    transcripts === 0
      ? `No transcript of Claude Code, Codex or Gemini CLI is in ${paths.join(", ")}. Name a file or a folder of them.`
      : `Transcripts: ${transcripts}. Claims that the tests pass: ${total}.` +
        (total > 0 ? ` Backed by a run: ${percent(claims.backed / total)}.` : ""),
    total > 0 && columns(findings.map((name) => [name, `${claims[name]}`, MEANINGS[name]])),
    total > 0 && columns([["project", ...findings, "rules"].map((name) => name.toUpperCase()), ...byProject]),
    cases.length > 0 && `The worst cases:\n${columns(cases)}`,
    faults.length > 0 && `Could not be read: ${faults.join(", ")}.`,
    total > 0 && METHOD,
  ].filter(Boolean).join("\n\n");
}

/** Rewrites one line of a terminal. */
function progressLine(): (text: string) => void {
  let shown = "";
  const isTerminal = Deno.stderr.isTerminal();
  return (text) => {
    if (!isTerminal || text === shown) return;
    Deno.stderr.writeSync(new TextEncoder().encode(`\r${text.padEnd(shown.length)}\r`));
    shown = text;
  };
}

export const command = defineCommand({
  operands: ["[PATH...]"],
  options: { ...JSON_OPTION },
  details:
    "It reads the transcripts of Claude Code, Codex and Gemini CLI: those in each PATH, a file or a folder, or else " +
    `those in the hosts' usual folders. It needs no workspace, and writes and sends nothing. ${METHOD}`,
  example: "--json",
  async run(values, operands) {
    const missing = operands.find((path) => !statIfPresent(path));
    if (missing !== undefined) {
      throw new Refusal("INVALID_ARGUMENTS", `There is no file or folder ${JSON.stringify(missing)}`, {
        next_action: "Name a transcript or a folder of them, or nothing for the hosts' usual folders",
      });
    }
    const paths = operands.length > 0 ? operands.map((path) => resolve(path)) : usualFolders(homedir());
    const show = progressLine();
    show("Looking for transcripts");
    const found = await audit(
      paths.filter((path) => statIfPresent(path)),
      (share) => show(`Reading transcripts: ${Math.floor(share * 100)}%`),
    ).finally(() => show(""));
    if (values.json) printJson({ ...found, method: METHOD });
    else print(inWords(found, paths));
  },
});
