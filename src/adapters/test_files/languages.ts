// How each language's test frameworks spell a test, a skip and a table of cases.
import type { Language } from "./names.ts";
import type { Tokens } from "./tokens.ts";

export type Mark = "skip" | "xfail" | "only" | "return";

/** Places among the tokens. `body` is the bracket that opens it, or where its indented lines follow. */
export interface TestPlace {
  name: number;
  body: number;
  end: number;
}

/** Each is asked of every word in a file. */
export interface Grammar {
  testAt(tokens: Tokens, place: number): TestPlace | undefined;
  markAt(tokens: Tokens, place: number): Mark | undefined;
  /** Where each case of a table that is declared here starts and ends. */
  casesAt?(tokens: Tokens, place: number): [number, number][] | undefined;
}

const MAX_HEADER_TOKENS = 200;

/** The function that follows an attribute. Its name is the last word before its parameters. */
function functionAfter(t: Tokens, from: number): TestPlace | undefined {
  let name = from;
  for (let [place, steps] = [from, 0]; place < t.length && steps < MAX_HEADER_TOKENS; place = t.next(place), steps++) {
    const text = t.at(place);
    if (text === "(") name = place - 1;
    if (text === "{") return { name, body: place, end: t.next(place) };
    if (text === "=>" || text === "=") return { name, body: place, end: t.seek(place) };
    if (text === ";" || text === "}") return undefined;
  }
}

const isString = (text: string): boolean => text.startsWith('"');
const indented = (t: Tokens, place: number): TestPlace => ({
  name: place + 1,
  body: place + 1,
  end: t.indentedEnd(place),
});
const whole = (t: Tokens, opener: number): [number, number][] => [[opener, t.next(opener)]];
const isAttribute = (t: Tokens, place: number): boolean => t.at(t.parents[place] ?? -1) === "[";

/** The first word of `a.b.c`, given the place of any. */
function chainStart(t: Tokens, place: number): string {
  for (let steps = 0; steps < 4 && t.at(place - 1) === "."; steps++) place -= 2;
  return t.at(place);
}

const JS_OWNER = /^(it|test|describe|context|suite|specify|Deno|t|this|ctx|testInfo)$/;
const JS_TEST_KIND =
  /^(only|skip|todo|each|for|concurrent|serial|sequential|failing|fails?|fixme|ignore|skipIf|runIf)$/;

const js: Grammar = {
  testAt(t, place) {
    if (!/^([xf]?it|x?test|specify)$/.test(t.at(place))) return undefined;
    if (t.at(place - 1) === "." && t.at(place - 2) !== "Deno") return undefined;
    let call = place + 1;
    while (t.at(call) === "." && JS_TEST_KIND.test(t.at(call + 1))) {
      const takesArguments = /^(each|for|skipIf|runIf)$/.test(t.at(call + 1));
      call = takesArguments ? t.next(call + 2) : call + 2;
    }
    if (t.at(call) !== "(") return undefined;
    const close = t.partner(call);
    const last = close - (t.at(close - 1) === "," ? 2 : 1);
    const timeLimit = /^\d/.test(t.at(last)) ? 2 : 0;
    const name = t.at(call + 1) === "{" ? call + 4 : call + 1;
    return { name, body: Math.max(call + 2, t.partner(last - timeLimit)), end: close + 1 };
  },
  markAt(t, place) {
    const [text, after] = [t.at(place), t.at(place + 1)];
    const isMember = t.at(place - 1) === ".";
    if (!isMember && (after === "(" || after === ".")) {
      if (/^x(it|test|describe|context)$/.test(text)) return "skip";
      return /^f(it|describe)$/.test(text) && isString(t.at(place + 2)) ? "only" : undefined;
    }
    const call = t.parents[t.parents[place] ?? -1] ?? -1;
    const isOption = after === ":" && t.at(place + 2) !== "false" && /^(it|test|describe|step)$/.test(t.at(call - 1));
    if (!isOption && !(isMember && JS_OWNER.test(chainStart(t, place)) && /^[(.]$/.test(after))) return undefined;
    if (/^(skip|skipIf|runIf|ignore|fixme)$/.test(text)) return "skip";
    if (/^(failing|fails)$/.test(text) || (text === "fail" && t.at(place - 2) === "test")) return "xfail";
    return text === "only" ? "only" : undefined;
  },
  casesAt(t, place) {
    const isTable = /^(each|for)$/.test(t.at(place)) && t.at(place - 1) === "." && t.at(place + 2) === "[";
    return isTable ? t.items(place + 2) : undefined;
  },
};

const python: Grammar = {
  testAt: (t, place) => t.at(place) === "def" && t.at(place + 1).startsWith("test") ? indented(t, place) : undefined,
  markAt(t, place) {
    const text = t.at(place);
    if (text === "__test__") return t.at(place + 2) === "False" ? "skip" : undefined;
    if (!/^(skip(if|If|Unless|Test)?|SkipTest|importorskip|xfail|expectedFailure)$/.test(text)) return undefined;
    const isMeant = /^(@|raise)$/.test(t.at(place - 1)) ||
      (t.at(place - 1) === "." && /^(pytest|mark|unittest|self)$/.test(t.at(place - 2)));
    return isMeant ? /fail/i.test(text) ? "xfail" : "skip" : undefined;
  },
  casesAt(t, place) {
    if (t.at(place) !== "parametrize") return undefined;
    const [rows] = t.items(place + 1)[1] ?? [];
    return rows === undefined ? undefined : t.items(rows);
  },
};

const go: Grammar = {
  testAt(t, place) {
    if (t.at(place) !== "func" || !t.startsLine(place)) return undefined;
    const name = t.at(place + 1) === "(" ? t.next(place + 1) : place + 1;
    const test = /^(Test(?!Main$)|Example|Fuzz)/.test(t.at(name)) ? functionAfter(t, name) : undefined;
    return test && { ...test, name };
  },
  markAt(t, place) {
    if (t.at(place + 1) !== "(") return undefined;
    if (/^F(It|Describe|Context)$/.test(t.at(place))) return "only";
    const isSkip = /^Skip(f|Now)?$/.test(t.at(place)) && /^(t|tb|f|s|suite|\))$/.test(t.at(place - 2));
    return isSkip || /^[XP](It|Describe|Context)$/.test(t.at(place)) ? "skip" : undefined;
  },
  casesAt(t, place) {
    const rows = t.at(place) === "struct" && t.at(place - 1) === "]" ? t.next(place + 1) : -1;
    if (t.at(rows) !== "{") return undefined;
    // A case's label is its name, and may change as a test's may.
    return t.items(rows).map((
      [start, end],
    ) => [/^(name|desc\w*|title)$/.test(t.at(start + 1)) ? start + 4 : start, end]);
  },
};

const rust: Grammar = {
  testAt(t, place) {
    const isTest = /^(test|rstest|test_case|quickcheck|wasm_bindgen_test)$/.test(t.at(place)) && isAttribute(t, place);
    return isTest && t.at(t.parents[place]! - 1) === "#" ? functionAfter(t, t.next(t.parents[place]!)) : undefined;
  },
  markAt(t, place) {
    const [text, parent] = [t.at(place), t.parents[place] ?? -1];
    if (text === "ignore") return t.at(parent - 1) === "#" || t.at(parent - 1) === "cfg_attr" ? "skip" : undefined;
    if (text === "should_panic") return "xfail";
    const isNever = text === "cfg" &&
      (/^(false|FALSE)$/.test(t.at(place + 2)) || (t.at(place + 2) === "any" && t.at(place + 4) === ")"));
    return isNever ? "skip" : undefined;
  },
  casesAt: (t, place) => /^(test_)?case$/.test(t.at(place)) && isAttribute(t, place) ? whole(t, place + 1) : undefined,
};

const jvm: Grammar = {
  testAt(t, place) {
    const text = t.at(place);
    if (/^(Parameterized|Repeated)?Test(Factory)?$/.test(text) && /^(@|api|junit)$/.test(t.at(place - 1))) {
      return functionAfter(t, place + 1);
    }
    if (text === "void" && t.at(place - 1) === "public" && /^test/.test(t.at(place + 1))) {
      return functionAfter(t, place + 1);
    }
    const isSpec = /^x?(test|it|should)$/.test(text) && isString(t.at(place + 2)) && t.at(place + 4) === "{";
    return isSpec ? { name: place + 2, body: place + 4, end: t.next(place + 4) } : undefined;
  },
  markAt(t, place) {
    const text = t.at(place);
    if (t.at(place - 1) === "@") return /^(Ignore$|Disabled|Enabled(If|On|For))/.test(text) ? "skip" : undefined;
    if (t.at(t.parents[place]! - 1) === "Test" && t.at(place + 1) === "=") {
      return text === "enabled" && t.at(place + 2) === "false" ? "skip" : /^expected/.test(text) ? "xfail" : undefined;
    }
    return /^(assume(True|False|That|NotNull)|xtest|xit)$/.test(text) && t.at(place + 1) === "(" ? "skip" : undefined;
  },
  casesAt(t, place) {
    if (!/^(Csv|Value)Source$/.test(t.at(place)) || t.at(place + 1) !== "(") return undefined;
    return t.items(t.at(place + 3) === "=" ? place + 4 : place + 2);
  },
};

const csharp: Grammar = {
  testAt(t, place) {
    const isTest = /^(\w*Fact|\w*Theory|Test|TestCase|TestCaseSource|(Data)?TestMethod)$/.test(t.at(place));
    return isTest && isAttribute(t, place) ? functionAfter(t, t.next(t.parents[place]!)) : undefined;
  },
  markAt(t, place) {
    const text = t.at(place);
    const isSkip = (/^(Ignore|Explicit)$/.test(text) && isAttribute(t, place)) ||
      (/^(Skip|Ignore)$/.test(text) && t.at(place + 1) === "=" && isAttribute(t, t.parents[place]!)) ||
      (/^(Ignore|Inconclusive|Pass|Skip\w*)$/.test(text) && t.at(place - 2) === "Assert");
    return isSkip ? "skip" : undefined;
  },
  casesAt: (t, place) => /^(InlineData|TestCase|DataRow)$/.test(t.at(place)) ? whole(t, place + 1) : undefined,
};

const ruby: Grammar = {
  testAt(t, place) {
    if (!t.startsLine(place)) return undefined;
    const [text, after] = [t.at(place), t.at(place + 1)];
    const isTest = text === "def"
      ? after.startsWith("test_")
      : /^[xf]?(it|specify|test|scenario|example)$/.test(text) && /^(["({]|do$)/.test(after);
    return isTest ? { ...indented(t, place), body: after === "{" ? place + 1 : place + 2 } : undefined;
  },
  markAt(t, place) {
    const [text, after] = [t.at(place), t.at(place + 1)];
    const isCall = t.startsLine(place) && !/^[=.]$/.test(after);
    const isTag = (after === ":" || t.at(place - 1) === ":") &&
      /^(it|describe|context|specify|RSpec)$/.test(t.at(t.statementStart(place)));
    if (!isCall && !isTag) return undefined;
    if (/^(skip|omit|x(it|specify|describe|context|scenario))$/.test(text)) return "skip";
    return text === "pending" ? "xfail" : /^(focus|f(it|describe|context))$/.test(text) ? "only" : undefined;
  },
};

const shell: Grammar = {
  testAt(t, place) {
    const isBats = t.at(place) === "test" && t.at(place - 1) === "@";
    const body = isBats ? place + 2 : /^test/.test(t.at(place)) && t.at(place + 1) === "(" ? place + 3 : -1;
    return t.at(body) === "{" ? { name: place + Number(isBats), body, end: t.next(body) } : undefined;
  },
  markAt: (t, place) => t.at(place) === "skip" && t.startsLine(place) && t.at(place + 1) !== "=" ? "skip" : undefined,
};

export const GRAMMARS: Record<Language, Grammar> = { js, python, go, rust, jvm, csharp, ruby, shell };
