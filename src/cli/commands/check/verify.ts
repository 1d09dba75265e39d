import { readBounded } from "../../../platform/files.ts";
import { decodeText } from "../../../platform/text.ts";
import { verificationAsMarkdown, verificationInWords } from "../../../report/receipt_markdown.ts";
import { lastReceiptIn } from "../../../workflows/receipts/receipt_line.ts";
import { verifyReceipt } from "../../../workflows/receipts/verifying.ts";
import { defineCommand, readStdin, UsageError } from "../../command.ts";
import { columns, JSON_OPTION, print, printJson, styled, warn } from "../../output.ts";
import { requireChecks } from "./project.ts";

const MAX_TEXT_BYTES = 16 * 2 ** 20;

const NEXT_ACTIONS = {
  none: "The text holds no Packr-Checks line. Its author can make one with check receipt.",
  unverified: "Have the checks run on these files, and make a new receipt. " +
    "Files that Git neither tracks nor ignores count too, on both sides, and so do a submodule's.",
};

export const command = defineCommand({
  operands: ["[FILE|-]"],
  options: {
    project: { value: "DIR", help: "A folder of the project; by default the current one" },
    markdown: { help: "Print it for a pull request or a job's summary" },
    ...JSON_OPTION,
  },
  details: "It reads the last receipt in a text, and needs no workspace. " +
    "The exit code is 0 only if every check of the project is there as passed, on these very files.",
  example: "message.txt",
  async run(values, [operand = "-"]) {
    if (values.markdown && values.json) throw new UsageError("Give --markdown or --json, not both");
    const file = operand === "-" ? undefined : operand;
    if (!file && Deno.stdin.isTerminal()) throw new UsageError("Name a file, or pipe a text in, as from git log -1");
    const text = decodeText(file ? readBounded(file, MAX_TEXT_BYTES, "INVALID_ARGUMENTS") : readStdin(MAX_TEXT_BYTES));
    const entries = lastReceiptIn(text);
    const project = await requireChecks(undefined, values.project);
    const checks = verifyReceipt(project, entries ?? [], file && Deno.realPathSync(file));
    const verified = checks.every((check) => check.verified);
    if (values.json) printJson({ verified, has_receipt: entries !== undefined, checks, project: project.root });
    else if (values.markdown) print(entries ? verificationAsMarkdown(checks) : "### There is no receipt");
    else if (entries) {
      print(columns(checks.map((check) => [
        check.name,
        check.verified ? styled("good", "verified") : styled("bad", "not verified"),
        verificationInWords(check),
      ])));
    }
    if (!verified) warn(entries ? `Next: ${NEXT_ACTIONS.unverified}` : NEXT_ACTIONS.none);
    return verified ? 0 : 1;
  },
});
