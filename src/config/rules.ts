// A project's rules as the hooks use them: checked, with each command read into its words. They are plain JSON, so that
// a hook loads neither a schema nor a parser to know them.

export const RULES_FILE = "packr.jsonc";

/** One command of a check. */
export interface Step {
  words: string[];
  /** The variables that it is given, each as NAME=value. */
  variables: string[];
  /** Relative to the project's root. */
  folder: string;
}

export interface Check {
  name: string;
  /** As the project wrote them. The first is the one that an agent is told to run. */
  commands: string[];
  /** For each command, its steps: more than one if it is a chain. */
  spellings: Step[][];
  files?: string[];
  tests?: string[];
  report?: string;
}

/** A change that can turn a failure into a pass. `what` is fixed words and numbers, never anything that the file says. */
export interface Weakening {
  file: string;
  what: string;
}

export function weakeningInWords({ file, what }: Weakening): string {
  return file === "." ? what : `${file} (${what})`;
}

export interface OnceRule {
  name: string;
  /** The leading words of each command that it guards. */
  commands: string[][];
  tool?: string;
  unless: string[];
  per: "arguments" | "files";
  files?: string[];
  requires: string[];
  retry_failed: boolean;
  per_folder?: boolean;
  /** What the scripts that it names run. They are found in the project as it is now, and are never pinned. */
  scriptPrograms?: string[];
}

/** An argument has only `values`, a bare option only `name`. A variable is an option whose name starts with `$`. */
export interface Word {
  name?: string;
  /** Its ways of being written. With none, it is a variable that may hold anything. */
  values?: string[];
  /** It is a credential, whose value says nothing of what the call does. */
  secret?: true;
}

/** A guarded call without its rule's own words. It is stored only with each text replaced by a keyed digest. */
export interface Reading {
  words: Word[];
  /** Relative to the project's root. Absent where it is not known. */
  folder?: string;
  /** It acts on what lies in its folder. */
  per_folder?: true;
  /** The folder of another repository inside the project, if it runs in one. */
  repository?: string;
}

export interface Rules {
  checks: Check[];
  on_stop: "block" | "claims" | "warn" | "off";
  /** The leading words of each program that runs a command and keeps its exit code, on the person's word. */
  wrappers?: string[][];
  /** There is no packr.jsonc, and these are the checks that the project's own files show. */
  inferred?: true;
  once: OnceRule[];
}

/** A folder, and the rules that hold in it. */
export interface Project {
  /** A real path. */
  root: string;
  rules: Rules;
  /** Where the rules were read from. It lies in the root, unless that is a worktree with no file of its own. */
  file: string;
  /** Of that file. */
  digest: string;
}
