// A receipt, and what came of verifying one, for a pull request.
import type { Counts } from "../adapters/runners/summary.ts";
import type { Weakening } from "../config/rules.ts";
import { countsInWords } from "../workflows/checks/wording.ts";
import type { Receipt, ReceiptCheck } from "../workflows/receipts/making.ts";
import type { VerifiedCheck } from "../workflows/receipts/verifying.ts";
import { block, span } from "./markdown_text.ts";

const STATE_WORDS: Record<ReceiptCheck["state"], string> = {
  passed: "passed",
  likely: "**is likely to pass, with no proof**",
  failed: "**failed**",
  unknown: "**has no known result**",
  stale: "**has not run on these files**",
  never: "**was never seen to run**",
};

/** What follows the sentence that gives a check's state. */
export function checkFacts(
  check: { command?: string; counts?: Counts; flaky?: boolean; weakened?: Weakening[] },
): string {
  const { command, counts, flaky, weakened = [] } = check;
  const tests = weakened.map(({ file, what }) => `${span(file)} (${what})`).join(", ");
  return [
    command && ` Command: ${span(command)}.`,
    countsInWords(counts) && ` Tests${countsInWords(counts)}.`,
    flaky && " **It has also failed on these files.**",
    tests && ` **Tests that were weakened:** ${tests}`,
  ].filter(Boolean).join("");
}

/** Its paragraphs. */
export function receiptAsMarkdown({ line, checks, commit, has_uncommitted_changes }: Receipt): string[] {
  const changes = has_uncommitted_changes ? ", **with changes that are not committed**" : "";
  return [
    ...commit ? [`On commit ${span(commit)}${changes}:`] : [],
    checks.map((check) => `- ${span(check.name)} ${STATE_WORDS[check.state]}.${checkFacts(check)}`).join("\n"),
    block(line),
  ];
}

export function verificationInWords({ reason, remarks }: VerifiedCheck): string {
  const warnings = [
    remarks.includes("weakened") && "its tests were weakened",
    remarks.includes("flaky") && "it has also failed on those files",
  ];
  return [reason ?? "it passed on these files, on its author's word", ...warnings].filter(Boolean).join("; ");
}

export function verificationAsMarkdown(checks: VerifiedCheck[]): string {
  const lines = checks.map((check) =>
    `- ${span(check.name)} (${span(check.command)}) is ${check.verified ? "verified" : "**not verified**"}: ${
      verificationInWords(check)
    }.`
  );
  return `### The receipt ${checks.every(({ verified }) => verified) ? "holds" : "does not hold"}\n\n${
    lines.join("\n")
  }`;
}
