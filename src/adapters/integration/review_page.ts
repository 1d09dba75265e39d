import { clip, printable } from "../../platform/text.ts";
import type { Assessment } from "./analysis.ts";
import type { Integration } from "./integration.ts";

/** The description's words are someone else's: none of them may become a link, an image or markup. */
function escapeMarkdown(text: string): string {
  return printable(clip(text.replace(/\s+/g, " "), 300)).replace(/[\\`*_[\]<>|#&!~]/g, "\\$&");
}

function table(headings: string[], rows: string[][]): string {
  if (rows.length === 0) return "None.";
  const divider = headings.map(() => "---");
  const escapedRows = rows.map((row) => row.map(escapeMarkdown));
  return [headings, divider, ...escapedRows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

export function reviewPage(
  { request, findings }: Integration,
  tools: [string, Assessment][],
  omitted: string[],
): string {
  const rows = tools.map(([name, one]) => [
    name,
    one.effect,
    `${one.safe_to_retry ? "Yes" : "No"}. ${one.retry_reason}`,
    one.auth.map((schemes) => schemes.join(" and ") || "none").join(", or ") || "none",
    one.approval_required ? "yes" : "no",
    one.blockers.map(({ message }) => message).join("; "),
  ]);
  return [
    `# Candidate tools for ${escapeMarkdown(request.system.name)}`,
    "This folder grants no authority to run anything. Effects are read from the system's own description, so check each one against what the system really does.",
    table(["Tool", "Effect", "Safe to retry", "Authentication", "Needs approval", "Blocked by"], rows),
    "## Left out by the policy",
    table(["Operation"], omitted.map((id) => [id])),
    "## Findings",
    table(
      ["Code", "Where", "What", "Fix"],
      findings.map(({ code, pointer, message, fix }) => [code, pointer, message, fix]),
    ),
  ].join("\n\n") + "\n";
}
