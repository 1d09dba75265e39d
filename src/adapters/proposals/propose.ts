import { checkoutOf } from "../../platform/repository.ts";
import {
  DOTNET_MANIFEST,
  dotnetProposals,
  GRADLE_MANIFESTS,
  gradleProposals,
  makeProposals,
  mavenProposals,
} from "./build_tools.ts";
import { denoProposals } from "./deno.ts";
import { goProposals } from "./go.ts";
import { nodeProposals } from "./node.ts";
import { Project } from "./project.ts";
import type { Proposal } from "./proposal.ts";
import { PYTHON_MANIFESTS, pythonProposals } from "./python.ts";
import { rustProposals } from "./rust.ts";

const TOOLCHAINS = {
  node: nodeProposals,
  deno: denoProposals,
  python: pythonProposals,
  go: goProposals,
  rust: rustProposals,
  maven: mavenProposals,
  gradle: gradleProposals,
  dotnet: dotnetProposals,
};

const MANIFESTS = [
  ...["package.json", "deno.json", "deno.jsonc", "go.mod", "go.work", "Cargo.toml", "pom.xml"],
  ...PYTHON_MANIFESTS,
  ...GRADLE_MANIFESTS,
];

/** The folder itself if it has a manifest, and otherwise the top of its working tree. */
export function projectRootFrom(folder: string): string {
  const hasManifest = new Project(folder).names.some((name) => MANIFESTS.includes(name) || DOTNET_MANIFEST.test(name));
  return hasManifest ? folder : checkoutOf(folder)?.root ?? folder;
}

/** The checks that a project's manifests suggest, each under a name of its own, with the doubtful ones last. */
export function proposeChecks(root: string): Proposal[] {
  const project = new Project(root);
  const found = Object.entries(TOOLCHAINS).flatMap(([toolchain, propose]) =>
    propose(project).map((proposal) => ({ toolchain, ...proposal }))
  );
  const hasTests = found.some(({ name, doubt }) => name === "test" && !doubt);
  const doubt = hasTests ? "It may run the same tests as the check above." : undefined;
  found.push(...makeProposals(project).map((proposal) => ({ toolchain: "make", ...proposal, doubt })));
  const ordered = [...found.filter(({ doubt }) => !doubt), ...found.filter(({ doubt }) => doubt)];
  return ordered.map(({ toolchain, name, ...rest }, index) => ({
    name: ordered.findIndex((other) => other.name === name) === index ? name : `${name}-${toolchain}`,
    ...rest,
  }));
}
