/** A check that a project's files suggest. */
export interface Proposal {
  name: string;
  /** Spellings that each do the whole job. The usual one comes first. */
  command: string[];
  tests?: string[];
  /** Why a person should decide. A proposal with a doubt is written as a comment. */
  doubt?: string;
}

/** Each command as it is, and then with each flag. */
export function withFlags(commands: string[], flags: string[]): string[] {
  return commands.flatMap((command) => [command, ...flags.map((flag) => `${command} ${flag}`)]);
}

/** For a runner that comes with its toolchain, and so is no sign that the project has tests. */
export function testsIfAny(command: string[], tests: string[]): Proposal {
  return { name: "test", command, tests, doubt: tests.length > 0 ? undefined : "No test file was found." };
}
