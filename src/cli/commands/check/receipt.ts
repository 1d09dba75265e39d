import { receiptAsMarkdown } from "../../../report/receipt_markdown.ts";
import { makeReceipt } from "../../../workflows/receipts/making.ts";
import { filesToJudge } from "../../../workflows/receipts/staged_files.ts";
import { withWorkspace } from "../../../workspace/workspace.ts";
import { defineCommand, UsageError } from "../../command.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";
import { JSON_OPTION, print, printJson, warn } from "../../output.ts";
import { PROJECT_OPTION, requireChecks } from "./project.ts";

export const command = defineCommand({
  options: {
    markdown: { help: "Add commands, counts, weakened tests and the commit, for a pull request" },
    ...PROJECT_OPTION,
    ...LOCATION_OPTIONS,
    ...JSON_OPTION,
  },
  details: "One line, fit for a commit's trailer, that check verify can test in any clone. It is no signature.",
  example: "--markdown",
  async run(values) {
    if (values.markdown && values.json) throw new UsageError("Give --markdown or --json, not both");
    const receipt = await withWorkspace(findLocation(values), async ({ store, setup }) => {
      const project = await requireChecks(setup.root, values.project);
      return await makeReceipt(store, filesToJudge(setup.root, project), project);
    });
    if (values.json) return printJson(receipt);
    print(values.markdown ? ["### Checks", ...receiptAsMarkdown(receipt)].join("\n\n") : receipt.line);
    for (const { name, state, reason } of receipt.checks.filter(({ state }) => state !== "passed")) {
      warn(`This receipt will not verify: "${name}" is ${state}${reason ? `: ${reason}` : ""}`);
    }
  },
});
