// Finds assertions, and the part of each that decides whether it holds: a failure's message is left out where the
// language shows which part that is.
import type { Tokens } from "./tokens.ts";

/** Its first token, and the place after its last. */
export type Span = [start: number, end: number];

const LEADING = /^_?(assert|refute|expect(?!ed)|verify|check(?=[A-Z_]|$))|^(\w*Assert|Expect|Verify|fail|flunk)$/;
const ON_SUBJECT =
  /^(should(_not|_[a-z]+|[A-Z]\w*)?|Should\w*|(must|wont)_\w+|assert_(\w*call|any|await|has|not_)\w*)$/;
const OF_CONTEXT = /^(is|not|ok|true|false|truthy|falsy|like|same|match|regex|snapshot|throws\w*|\w*[eE]quals?)$/;
const EXPECTED_VALUE = /^(want|expected)/i;
const DECLARING = /^(def|fn|func|fun|function|void|class|import|macro_rules)$/;
const IMPORTING = /^(import|from|use|using|require)$/;
const SHELL_CHECK = /^(\[|test|grep|diff|cmp|false|fail|assert\w*|refute\w*|expect\w*|check\w*)$/;

/** Go reports a failure inside an `if`, and the condition is the assertion. */
function goCondition(t: Tokens, place: number): Span {
  const block = t.parents[place] ?? -1;
  let start = t.statementStart(Math.max(block, 0));
  if (t.at(start - 1) === ";" && !t.startsLine(start)) start = t.statementStart(start - 1);
  return t.at(start) === "if" ? [start, block] : [place - 1, place];
}

function shellAssertionAt(t: Tokens, place: number): Span | undefined {
  const text = t.at(place);
  if (text === "set" && t.at(place + 1) === "-" && /^[a-z]*e/.test(t.at(place + 2))) return [place, place + 1];
  const isCommand = t.startsLine(place) || /^(if|!|\||&&|;)$/.test(t.at(place - 1));
  const fails = text === "exit" && /^[1-9]/.test(t.at(place + 1));
  if (!fails && !(isCommand && SHELL_CHECK.test(text) && !/^[=(]$/.test(t.at(place + 1)))) return undefined;
  return [t.statementStart(place), t.seek(place)];
}

/** The arguments that Rust's macros compare come first, and the rest make the message. */
function rustMacro(t: Tokens, place: number): Span {
  const compared = { assert: 1, assert_eq: 2, assert_ne: 2 }[t.at(place)];
  return [place, (compared && t.items(place + 2)[compared - 1]?.[1]) || t.next(place + 2)];
}

/** Where the two values of an assertion of equality end, if it is of a kind whose message comes after them. */
function endOfCompared(t: Tokens, place: number): number | undefined {
  const name = t.at(place + 1) === "." ? place + 2 : place;
  const isOfTwo = /^(assert|Are)?(not|deep|strict){0,3}Equals?$/i.test(t.at(name)) && t.at(name + 1) === "(";
  if (!isOfTwo || t.language === "jvm") return undefined;
  const count = t.language === "go" ? 3 : 2;
  const items = t.items(name + 1);
  return items[count] && t.at(items[count][0]).startsWith('"') ? items[count - 1]![1] : undefined;
}

export function assertionAt(t: Tokens, place: number): Span | undefined {
  const { language } = t;
  if (language === "shell") return shellAssertionAt(t, place);
  const [before, text, after] = [t.at(place - 1), t.at(place), t.at(place + 1)];
  const owner = before === "." ? t.at(place - 2) : undefined;
  if (DECLARING.test(before)) return undefined;
  if (EXPECTED_VALUE.test(text) && !owner && (after === "=" || (after === ":" && t.at(place + 2) === "="))) {
    return t.at(t.parents[place] ?? -1) === "(" ? undefined : [place + 1, t.seek(place, ";")];
  }
  if (language === "go" && owner && /^(t|tb|b|f)$/.test(owner) && /^((Error|Fatal)f?|Fail(Now)?)$/.test(text)) {
    return goCondition(t, place);
  }
  if (ON_SUBJECT.test(text) && (owner || (language === "jvm" && !t.startsLine(place) && text !== "should"))) {
    const start = t.statementStart(place);
    const sign = t.seek(start, "=");
    return [sign < place ? sign + 1 : start, t.seek(place, ";")];
  }
  if (text === "assert" && (language === "python" || language === "jvm")) return [place, t.seek(place, ",", ";")];
  const isOfLibrary = (language === "js" && owner === "t" && OF_CONTEXT.test(text)) ||
    (language === "go" && (text === "require" || text === "is") && after === ".") ||
    (language === "ruby" && text === "is_expected") ||
    (owner === "pytest" && /^(raises|warns|deprecated_call)$/.test(text));
  if (!isOfLibrary && !LEADING.test(text)) return undefined;
  if (language === "rust" && after === "!") return rustMacro(t, place);
  const isCall = /^[(.<{]$/.test(after) || (language === "ruby" && t.startsLine(place) && after !== "=");
  // A method of such a name belongs to the code under test, as Rust's `expect` does.
  const isOthers = owner !== undefined && /^(check|verify|fail|expect)/.test(text) &&
    !/^(self|this|Mockito)$/.test(owner) &&
    !(language === "js" && text === "expect") && owner !== "pytest";
  if (!isCall || isOthers || (text === "expect" && after === "." && !/^(soft|poll)$/.test(t.at(place + 2)))) {
    return undefined;
  }
  if (!isOfLibrary && IMPORTING.test(t.at(t.statementStart(place)))) return undefined;
  if (/^(fail|flunk)$/.test(text)) return [place, place + 1];
  if (text === "assertWithMessage") return [t.next(place + 1), t.seek(place, ";")];
  const compared = endOfCompared(t, place);
  if (compared) return [place, compared];
  const end = language === "ruby" ? t.seek(place, "do") : t.seek(place, ";", ",", ":", "as");
  return [place, end];
}
