import { parseJsonc } from "../../platform/jsonc.ts";
import { asTable } from "../gape/manifests/manifest.ts";
import type { Project } from "./project.ts";
import { type Proposal, testsIfAny } from "./proposal.ts";
import { scriptProposals } from "./scripts.ts";

const RUNNER_BY_PACKAGE = { "pestphp/pest": "pest", "phpunit/phpunit": "phpunit" };

export function phpProposals(project: Project): Proposal[] {
  const manifest = asTable(project.read("composer.json", parseJsonc));
  const tests = project.find("composer.json") ? project.matching("tests/**/*.php", "*Test.php") : [];
  const proposals = scriptProposals(project, Object.keys(asTable(manifest.scripts)), (script) => `composer ${script}`)
    .map((proposal) => proposal.name === "test" ? { ...proposal, tests } : proposal);
  const required = { ...asTable(manifest.require), ...asTable(manifest["require-dev"]) };
  const runner = Object.entries(RUNNER_BY_PACKAGE).find(([name]) => name in required)?.[1];
  if (!runner || proposals.some(({ name }) => name === "test")) return proposals;
  return [testsIfAny([`vendor/bin/${runner}`], tests), ...proposals];
}
