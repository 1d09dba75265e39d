// Follows the `ifeq` and `ifdef` blocks of a Makefile, to tell which of its lines certainly do not count.

/** Undefined where it is not known. */
type Truth = boolean | undefined;

/** Gives a text with its variables' values, or undefined if one of them may be anything. */
type Expand = (text: string) => string | undefined;

function truthOf(condition: string, expand: Expand): Truth {
  const [, not, kind, operands = ""] = /^if(n?)(eq|def)\s*(.*)$/.exec(condition) ?? [];
  const pair = /^\(([^,]*),([^,]*)\)$/.exec(operands) ?? /^["']([^"']*)["']\s+["']([^"']*)["']$/.exec(operands);
  const texts = kind === "def" ? [`$(${operands})`, ""] : pair?.slice(1) ?? [];
  const [left, right] = texts.map((text) => expand(text.trim()));
  if (left === undefined || right === undefined) return undefined;
  const holds = kind === "def" ? left !== "" : left === right;
  return not ? !holds : holds;
}

export class MakeConditions {
  /** The open blocks, outermost first. `isTaken` says that one of a block's branches so far certainly holds. */
  #blocks: { isTaken: boolean; isRuledOut: boolean }[] = [];

  constructor(private readonly expand: Expand) {}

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
    const truth = condition ? truthOf(condition, this.expand) : true;
    this.#blocks.push({
      isTaken: wasTaken || truth === true,
      isRuledOut: this.isRuledOut || wasTaken || truth === false,
    });
    return true;
  }
}
