/** A check that a project's files suggest. */
export interface Proposal {
  name: string;
  /** More than one only where the project has several whole runs. The usual one comes first. */
  command: string[];
  tests?: string[];
  /** Why a person should decide. A proposal with a doubt is written as a comment. */
  doubt?: string;
}

/** A once rule that a project's files suggest. It is only ever written as a comment. */
export interface Offer {
  name: string;
  command: string[];
  per: "files";
  files?: string[];
  reason: string;
}

export const NOT_INSTALLED = "Nothing shows that the project installs it.";
export const REWRITES = "It rewrites files.";

/** For a runner that comes with its toolchain, and so is no sign that the project has tests. */
export function testsIfAny(command: string[], tests: string[]): Proposal {
  return { name: "test", command, tests, doubt: tests.length > 0 ? undefined : "No test file was found." };
}
