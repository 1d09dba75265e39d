// Follows the `ifeq` and `ifdef` blocks of a Makefile, to tell which of its lines certainly do not count.
import { MakeValues, UNKNOWN_IN_MAKE, UNKNOWN_VALUE } from "./make_values.ts";

/** Undefined where it is not known. */
type Truth = boolean | undefined;

function truthOf(condition: string, values: MakeValues): Truth {
  const [, not, kind, operands = ""] = /^if(n?)(eq|def)\s*(.*)$/.exec(condition) ?? [];
  const pair = /^\(([^,]*),([^,]*)\)$/.exec(operands) ?? /^["']([^"']*)["']\s+["']([^"']*)["']$/.exec(operands);
  const texts = kind === "def" ? [`$(${operands})`] : pair?.slice(1);
  const sides = texts?.map((text) => values.expand(text.trim()));
  if (!sides || sides.some((side) => side.includes(UNKNOWN_VALUE))) return undefined;
  // A variable is defined even if what it names is empty.
  const holds = kind === "def" ? values.get(operands) !== "" : sides[0] === sides[1];
  return not ? !holds : holds;
}

export class MakeConditions {
  /** The open blocks, outermost first. `isTaken` says that one of a block's branches so far certainly holds. */
  #blocks: { isTaken: boolean; isRuledOut: boolean }[] = [];
  /** A variable that nothing here sets may be in the environment, so neither it nor one made from it is known. */
  readonly #values: MakeValues;
  #hasIncludes = false;

  /** `given` names those of the `variables` that are Make's arguments. */
  constructor(variables: Record<string, string | undefined>, private readonly given: string[]) {
    this.#values = new MakeValues(variables);
    this.#values.mayHaveOthers = true;
  }

  assign(name: string, sign: string, value: string): void {
    const isUnknown = this.#hasIncludes || (sign === "+" && !this.#values.has(name));
    if (isUnknown) this.#values.set(name, UNKNOWN_IN_MAKE);
    else this.#values.assign(name, sign, value);
  }

  /** Another file may set any variable that is not given. */
  include(): void {
    this.#hasIncludes = true;
    for (const name of this.#values.keys()) if (!this.given.includes(name)) this.#values.delete(name);
  }

  get isInside(): boolean {
    return this.#blocks.length > 0;
  }

  /** Make passes over the present line. */
  get isRuledOut(): boolean {
    return this.#blocks.at(-1)?.isRuledOut ?? false;
  }

  /** Returns whether the statement was a part of a conditional. */
  read(statement: string): boolean {
    if (statement === "endif") {
      this.#blocks.pop();
      return true;
    }
    const [whole, otherwise, condition] = /^(else\b\s*)?(ifn?(?:eq|def)\b.*)?$/.exec(statement) ?? [];
    if (!whole) return false;
    const wasTaken = otherwise ? this.#blocks.pop()?.isTaken === true : false;
    const truth = condition ? truthOf(condition, this.#values) : true;
    this.#blocks.push({
      isTaken: wasTaken || truth === true,
      isRuledOut: this.isRuledOut || wasTaken || truth === false,
    });
    return true;
  }
}
