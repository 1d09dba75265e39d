import { cmakeProposals, dotnetProposals, gradleProposals, mavenProposals, mixProposals } from "./build_tools.ts";
import { denoProposals } from "./deno.ts";
import { goProposals } from "./go.ts";
import { nodeProposals } from "./node.ts";
import { type Found, withOwnTests } from "./own_tests.ts";
import { phpProposals } from "./php.ts";
import type { Project } from "./project.ts";
import type { Proposal } from "./proposal.ts";
import { pythonProposals } from "./python.ts";
import { rubyProposals } from "./ruby.ts";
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
  ruby: rubyProposals,
  php: phpProposals,
  elixir: mixProposals,
  cmake: cmakeProposals,
};

/** Where Maven and Gradle build the same sources, one of them is enough. */
function withOneJvmBuild(tests: Found[]): Found[] {
  const [, second] = tests.filter(({ toolchain, doubt }) => !doubt && /^(maven|gradle)$/.test(toolchain));
  return tests.map((one) => one === second ? { ...one, doubt: "It may run the same tests as the check above." } : one);
}

/** The checks that a project's files suggest, each under a name of its own, with the doubtful ones last. */
export function proposeChecks(project: Project): Proposal[] {
  const usual = Object.entries(TOOLCHAINS).flatMap(([toolchain, propose]) =>
    propose(project).map((proposal) => ({ toolchain, ...proposal }))
  );
  const found = [
    ...withOneJvmBuild(withOwnTests(project, usual.filter(({ name }) => name === "test"))),
    ...usual.filter(({ name }) => name !== "test"),
  ];
  const ordered = [...found.filter(({ doubt }) => !doubt), ...found.filter(({ doubt }) => doubt)];
  return ordered.map(({ toolchain, name, ...rest }, index) => ({
    name: ordered.findIndex((other) => other.name === name) === index ? name : `${name}-${toolchain}`,
    ...rest,
  }));
}
