import { join, resolve } from "node:path";
import { offerOnceRules } from "../../../adapters/proposals/offers.ts";
import { Project } from "../../../adapters/proposals/project.ts";
import { proposeChecks } from "../../../adapters/proposals/propose.ts";
import { rulesText } from "../../../adapters/proposals/rules_text.ts";
import { statIfPresent } from "../../../platform/files.ts";
import { Refusal } from "../../../platform/refusal.ts";
import { checkoutOf } from "../../../platform/repository.ts";
import { manifestsIn } from "../../../workflows/projects/project.ts";
import { defineCommand } from "../../command.ts";
import { columns, JSON_OPTION, print, printJson } from "../../output.ts";

function rootOf(named: string | undefined): string {
  const here = Deno.cwd();
  if (named === undefined) return manifestsIn(here).length > 0 ? here : checkoutOf(here)?.root ?? here;
  if (statIfPresent(named)?.isDirectory) return Deno.realPathSync(named);
  throw new Refusal("FILE_UNAVAILABLE", `${resolve(named)} is not a folder`, {
    next_action: "Name the project's root.",
  });
}

/** The file is for committing, so it is not private as the workspace's files are. */
function writeNew(path: string, text: string): void {
  try {
    Deno.writeTextFileSync(path, text, { createNew: true });
  } catch (error) {
    if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
    throw new Refusal("OUTPUT_FILE_NOT_FRESH", `${path} exists, and was left as it is`, {
      next_action: "Edit that file. A person who wants a new one moves it away first.",
    });
  }
}

export const command = defineCommand({
  operands: ["[DIR]"],
  options: JSON_OPTION,
  details: "Without DIR, it writes in the current folder if that has a manifest, and otherwise at the repository's " +
    "root. It prefers the test command that the project's instructions, task runner or CI name. " +
    "Doubtful checks, and once rules for commands that publish, deploy or migrate, are written as comments. " +
    "It runs nothing, and never overwrites.",
  example: "/srv/source/shop",
  run(values, [named]) {
    const root = rootOf(named);
    const path = join(root, "packr.jsonc");
    const project = new Project(root);
    const proposals = proposeChecks(project);
    const offers = offerOnceRules(project);
    writeNew(path, rulesText(proposals, offers));
    const checks = proposals.filter(({ doubt }) => !doubt);
    if (values.json) return printJson({ path, checks, commented: proposals.filter(({ doubt }) => doubt), offers });
    print(`Wrote ${path}`);
    if (proposals.length > 0) {
      print(
        columns(
          proposals.map((
            { name, command: [usual = ""], doubt },
          ) => [name, usual, doubt ? `Left as a comment. ${doubt}` : ""]),
        ),
      );
    }
    if (offers.length > 0) {
      print("Once rules, left as comments for you to choose from:");
      print(columns(offers.map(({ name, command: [usual = ""], reason }) => [name, usual, reason])));
    }
    print(
      checks.length > 0
        ? "Next: See that these are the commands you use, and commit the file."
        : "No check was found for certain, so none is in force.\nNext: Put your test command in it.",
    );
  },
});
