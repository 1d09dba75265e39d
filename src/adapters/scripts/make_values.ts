// The variables of a Makefile, as far as they can be known without running anything.

export const UNKNOWN_VALUE = "$UNKNOWN";
/** Make's own syntax for something that expands to `UNKNOWN_VALUE`. */
export const UNKNOWN_IN_MAKE = "$(unknown value)";

const MAX_EXPANSIONS = 8;
const MAX_EXPANDED_CHARS = 2_000_000;

/** Make gives these a value of its own. */
const BUILT_IN = /^(AR|CC|CPP|CXX|RM|SHELL|CURDIR|PWD|HOME|PATH|MAKE\w+)$/;

export class MakeValues extends Map<string, string> {
  /** A variable that is not among these may still be set, as by another file. Otherwise it is taken to be empty. */
  mayHaveOthers = false;
  /** Those that were set with `:=`. What is appended to one is expanded at once too. */
  readonly #expanded = new Set<string>();
  /** For the whole file, because a few variables that name each other can stand for any amount of text. */
  #charsLeft = MAX_EXPANDED_CHARS;

  constructor(variables: Record<string, string | undefined>) {
    super(Object.entries(variables).map(([name, value]) => [name, value ?? UNKNOWN_IN_MAKE]));
  }

  /** `sign` is what stands before the `=`. */
  assign(name: string, sign: string, text: string): void {
    if (sign.startsWith(":")) this.#expanded.add(name);
    else if (sign !== "+") this.#expanded.delete(name);
    const value = this.#expanded.has(name) ? this.expand(text).replaceAll("$", "$$$$") : text;
    this.set(name, sign === "+" ? [this.get(name), value].filter(Boolean).join(" ") : value);
  }

  expand(text: string, depth = 0): string {
    if (depth === 0 && !text.includes("$")) return text;
    if (depth > MAX_EXPANSIONS || (this.#charsLeft -= text.length + 1) < 0) return UNKNOWN_VALUE;
    return text.replace(/\$\$|\$[({]([\w.-]+)[)}]|\$\((?:[^()]|\([^()]*\))*\)|\$[^(]/g, (whole, name?: string) => {
      if (whole === "$$") return "$";
      if (name === "MAKE") return "make";
      if (name === undefined || (!this.has(name) && (this.mayHaveOthers || BUILT_IN.test(name)))) return UNKNOWN_VALUE;
      return this.expand(this.get(name) ?? "", depth + 1);
    });
  }
}
