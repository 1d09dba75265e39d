// The rules of a project that has no packr.jsonc: the checks that `check init` would propose for certain.
import { Project } from "../../adapters/proposals/project.ts";
import { proposeChecks } from "../../adapters/proposals/propose.ts";
import { rulesText } from "../../adapters/proposals/rules_text.ts";
import { type Rules, RULES_FILE } from "../../config/rules.ts";
import { parseRules } from "./parse_rules.ts";

/** `consulted` holds the paths, relative to the root, that were read or looked for. */
export function inferRules(root: string): { rules?: Rules; consulted: string[] } {
  let project: Project | undefined;
  let rules: Rules | undefined;
  try {
    project = new Project(root);
    const read = parseRules(RULES_FILE, new TextEncoder().encode(rulesText(proposeChecks(project))));
    if (read.checks.length > 0) rules = { ...read, on_stop: "claims", inferred: true };
  } catch {
    // Nobody asked for these checks, so a manifest that cannot be read is not ours to complain of.
  }
  return { rules, consulted: [...project?.consulted ?? []] };
}
