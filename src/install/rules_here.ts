// Which checks are in force in a folder, and why.
import { type Project, type Rules, RULES_FILE } from "../config/rules.ts";
import { runsTests } from "../domain/checks/lines.ts";
import { findProjectAlone, isBroken } from "../workflows/projects/project.ts";

const AT_A_STOP: Record<Rules["on_stop"], string> = {
  block: "a false claim or an untested change is sent back",
  claims: "only a false claim that the tests pass is sent back",
  warn: "nothing is sent back, and you are told instead",
  off: "the stop gate is off",
};

function checksInWords(project: Project): string {
  const { file, root, rules: { checks, inferred, on_stop } } = project;
  if (checks.length === 0) return `none: ${file} declares none`;
  const named = checks.map(({ name, commands }) => `${name} (${commands[0]})`).join(", ");
  const source = inferred ? `inferred from the files of ${root}, which has no ${RULES_FILE}` : `declared in ${file}`;
  const judgesNothing = on_stop === "claims" && !checks.some((check) => runsTests(project, check));
  return `${named}: ${source}; ${
    judgesNothing ? "none of them runs tests, so nothing is sent back" : AT_A_STOP[on_stop]
  }`;
}

/** The rules are the project's and no part of the setup, so a fault in them comes with advice and is no failure. */
export async function rulesHere(folder: string): Promise<{ name: string; detail: string; advice?: string }[]> {
  const project = await findProjectAlone(folder);
  if (!project) {
    return [{
      name: "checks",
      detail: `none: ${folder} has no ${RULES_FILE} in or above it, and none can be inferred`,
    }];
  }
  if (isBroken(project)) {
    const detail = project.fault.message.replace(/\s*\n\s*/g, " ");
    return [{ name: "rules", detail, advice: `Correct ${RULES_FILE}, then start a new session.` }];
  }
  const once = project.rules.once.map(({ name }) => name).join(", ");
  return [{ name: "checks", detail: checksInWords(project) }, ...once ? [{ name: "once rules", detail: once }] : []];
}
