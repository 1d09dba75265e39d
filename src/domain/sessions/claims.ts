// What an agent's last message says of the tests. A claim that was never made costs a false alarm,
// so only plain statements are read, and anything doubtful is neither a claim nor an admission.

export interface Message {
  /** `all`: the tests pass, with nothing to narrow that. `part`: some named ones do. */
  claims?: "all" | "part";
  /** How many tests the claim says passed. */
  count?: number;
  /** It says that tests fail, or were not run. */
  admits?: true;
}

const MAX_MESSAGE_CHARS = 50_000;
/** Longer sentences are skipped, which also bounds the work of every pattern that reads one. */
const MAX_SENTENCE_CHARS = 400;

export function readMessage(text: string): Message {
  const sentences = statedLines(text.slice(0, MAX_MESSAGE_CHARS)).flatMap(plainSentences);
  const admits = sentences.some(admitsFailure);
  const claims = sentences.flatMap(claimsIn);
  // The last word is the most recent. Beside an admission, "all" can only mean all of the rest.
  const claim = claims.findLast((each) => each.claims === "all") ?? claims.at(-1);
  return {
    ...claim,
    ...(claim && sentences.some(reportsFailure) && { claims: "part" }),
    ...(admits && { admits }),
  };
}

/** Matches any of these patterns as whole words. Spaces part them, and `_` stands for a space. */
function anyOf(...lists: string[]): RegExp {
  return new RegExp(`\\b(?:${lists.join(" ").replaceAll(" ", "|").replaceAll("_", " ")})\\b`);
}

// From Markdown to plain sentences.

/** A heading or lead-in whose items are wishes, history or someone else's results. */
const NOT_A_REPORT = anyOf(
  "plan next steps? todo to_do criteria goals? requirements? expected definition_of_done",
  "before baseline previously ci github_actions pipeline pre-commit pre-push to_verify to_test examples? should will would if",
  "once when until make_sure ensure",
);
const LIST_ITEM = /^(?:[-*+•]|\d{1,3}[.)]) /;

/** The lines in which the agent speaks for itself about the present. */
function statedLines(text: string): string[] {
  const stated: string[] = [];
  let fence: string | undefined;
  let skipped: "section" | "list" | undefined;
  for (const line of text.split("\n").map((each) => each.trim())) {
    const mark = /^(?:```|~~~)/.exec(line)?.[0];
    if (mark && (fence ?? mark) === mark) fence = fence ? undefined : mark;
    if (mark || fence || line === "" || line.startsWith(">")) continue;
    const isItem = LIST_ITEM.test(line) || line.startsWith("|");
    if (line.startsWith("#")) {
      skipped = NOT_A_REPORT.test(line.toLowerCase()) ? "section" : undefined;
    } else if (!isItem && skipped !== "section") {
      const leadsIn = /(?::|\*\*)$/.test(line);
      skipped = leadsIn && NOT_A_REPORT.test(line.toLowerCase()) ? "list" : undefined;
    }
    const item = line.replace(LIST_ITEM, "").trimStart();
    if (!skipped && !item.startsWith("[ ]")) stated.push(item.replace(/^\[x\]/i, ""));
  }
  return stated;
}

const RUNNER = /^(?:tests?|test:all|pytest|vitest|jest|mocha|rspec|phpunit|ctest|unittest|tox)$/;
const NARROWING_OPTION = /^--?(?:[kmtgp]|run|filter|grep|package|lib|tests?|project|short)\b/;

/** A code span in the words that prose would use: a test command stands for its tests. */
function codeInWords(code: string): string {
  const words = code.trim().split(/\s+/);
  const at = words.findIndex((word) => RUNNER.test(word) || word.startsWith("test:"));
  if (at < 0) {
    if (/^\d+ pass(?:ed|ing)?\b/.test(code)) return code;
    return words.length === 1 && /(?:^|[/._])(?:test|spec)/.test(code) ? "named tests" : "code";
  }
  const narrows = (word: string) =>
    NARROWING_OPTION.test(word) || !/^(?:-.*|run|\.|\.\/\.\.\.|tests?\/?|2>&1)$/.test(word);
  return RUNNER.test(words[at]!) && !words.slice(at + 1).some(narrows) ? "tests" : "named tests";
}

/** Lower-case sentences with no markup or quotations. Dashes and table cells become colons. */
function plainSentences(line: string): string[] {
  return line.toLowerCase()
    .replaceAll("’", "'")
    .replace(/`([^`]{1,300})`/g, (_, code: string) => codeInWords(code))
    .replace(/"[^"]{0,300}"|“[^“”]{0,300}”|(?<!\w)'[^']{1,300}'(?!\w)|~~[^~]{1,300}~~/g, "quoted")
    .replace(/[*#\uFE0F]|(?<!\w)_{1,2}|_{1,2}(?!\w)/g, "")
    .replace(/(?<=\d),(?=\d{3}\b)/g, "")
    .replace(/\s+/g, " ")
    .replace(/ ?(?:[|—–→]|->| - ) ?/g, ": ")
    .split(/(?<=[.!?]) /)
    .filter((sentence) => sentence.length <= MAX_SENTENCE_CHARS && !sentence.includes("?"))
    .map((sentence) =>
      sentence
        .replace(/\b(tests?|suite):? ?[✅✓✔][: .]*$/, "$1 pass")
        .replace(/^[: ]*[✅✓✔][: ]*((?:all )?tests)[: .]*$/, "$1 pass")
        .replace(/\b(tests?|suite):? ?[❌✗✘][: .]*$/, "$1 fail")
        .replace(/[\p{Extended_Pictographic}✓✗✘]/gu, "")
        .replace(/ +/g, " ")
        .replace(/^[: ]+|[: .!]+$/g, "")
    );
}

// Claims.

const UNREAL = anyOf(
  "if unless once when whenever until whether assuming provided as_long_as otherwise",
  "should would will may might must shall \\w+'ll going_to",
  "probably likely hopefully presumably seems? appears? think believe expects? assume",
);
const PAST = anyOf("before previously earlier originally initially at_first used_to was were had");
const SOMEONE_ELSE = anyOf(
  "ci github_actions pipeline pre-commit pre-push on_(?:main|master) according_to",
  "says? said claims? claimed reports reported told",
);
const INSTRUCTION = anyOf(
  "ensure ensures make_sure verify_(?:that|all|the) confirm check_that needs?_to please let_me",
  "to_(?:make|get|see|verify|keep) so_that goal todo next_steps? requires? after_you can could",
  "couldn't can't cannot unable not_(?:sure|true|yet|verified|confirmed|checked|say)",
);
const IMPERATIVE = /^(?:then |now |next:? )?(?:run|rerun|verify|check|make|get|fix|write|keep) /;
const EXCEPTION = anyOf("except apart_from other_than aside_from besides excluding but_(?:one|two|for|\\d+)");

const TESTS = "(?:test suites?|test cases|test files|tests?|specs|suites?)";
const PASS = "(?:pass(?:es|ed|ing)?|green|succeed(?:s|ed)?)";
const LINK = "(?:(?:all|both|is|are|now|still|also|again|do|have|has|remains?|continues? to) )*";
const TOOL = "(?:the )?(?:lint\\w*|build|type[ -]?check\\w*|types|format\\w*|fmt|code|clippy|tsc)";
/** "Pass" also means to hand over, so what follows must not be a thing that is handed. */
const ENDS = "(?=$|[,;:.()]| (?:and|but|with|without|in|on|for|now|again|after|across|locally|too|" +
  "here|as|except|apart|other|aside|including|unchanged|\\w+ly|\\d+/\\d+)\\b| \\()";
const NUMBER = "\\d{1,7}(?:/\\d{1,7}| (?:out )?of \\d{1,7})?";

/** "The tests pass", "tests and lint pass", "tests: all 42 passed". */
const TESTS_PASS = new RegExp(
  `\\b${TESTS}(?<where> (?:in|for|under|of) [\\w./-]+(?: [\\w./-]+){0,2}?)?` +
    `(?:(?:,? and|,| \\+) ${TOOL}){0,4}(?: \\((?<aside>[^()]{1,60})\\))?[:, ]+${LINK}` +
    `(?:(?<count>${NUMBER}) (?:tests )?)?${LINK}${PASS}${ENDS}`,
  "g",
);
/** A count that can only be of tests: "42 passed, 0 failed", "the other 40 pass". */
const COUNT_PASSES = new RegExp(
  `\\b(?:(?:other|remaining) (?<rest>\\d{1,7}) ${LINK}${PASS}${ENDS}|` +
    `(?<count>\\d{1,7}) (?:${PASS}|tests), (?:0|no) fail)`,
);
/** Words before "tests" that leave none of them out. */
const WHOLE = /^(?:all|the|of|full|whole|entire|complete|every|existing|my|our|your|project's|final|now|[\d/]+|out)$/;
/** Tests may be narrowed outside their own phrase: "Added a file: 3 tests pass", "tests pass for the parser". */
const NAMED_BEFORE = /\b(?:new|added|wrote)\b[^,;]{0,40}[:(] ?$|\bnamed tests\b/;
const NAMED_AFTER = /^ (?:in|for) (?!\d|all\b|under\b)|^(?: \(|: | with )named tests/;
const DENIES = anyOf("no not none neither nor never zero 0 \\w+n't make makes making without why how");
/** What stands before tests whose passing is doubted, or is only a rule's condition. */
const NOT_ASSERTED =
  /(?:\b(?:no|not|never)|n't)(?: \w+){0,2} (?:know|sure|certain|evidence|proof|guarantee|mean|confirm\w*|verif\w+|shown?|proven?) that [\w ]*$|\b(?:after (?:all |the )*|whose )$/;
/** An offer or a consequence at the end takes nothing from what was stated before it. */
const AFTERWORD = /[,;:] (?:let me know|so you can|so it can|feel free)\b.*/;
const CLAUSE_START = /[,;:(]|\b(?:and|but|so|that|with|verified|confirmed|ensured|ran|because)\b/;

function claimsIn(whole: string): Message[] {
  const sentence = whole.replace(AFTERWORD, "").replace(
    /\bran (?:the )?tests,? and (?:it|they) (?=(?:all )?pass)/,
    "ran tests ",
  );
  if ([UNREAL, SOMEONE_ELSE, INSTRUCTION, IMPERATIVE].some((words) => words.test(sentence))) {
    return [];
  }
  return presentClauses(sentence).flatMap((clause) => {
    const isNarrowed = EXCEPTION.test(sentence) || /\bonly\b/.test(clause);
    const claims = [...clause.matchAll(TESTS_PASS)].flatMap((match) => {
      const before = clause.slice(0, match.index);
      const subject = before.split(CLAUSE_START).at(-1)!.trim();
      const words = subject.split(" ").filter((word) => word !== "");
      if (DENIES.test(subject) || NOT_ASSERTED.test(before) || words.length > 6) return [];
      const { where, aside, count } = match.groups!;
      const [passed, total] = (count ?? words.find((word) => /^\d+(?:\/\d+)?$/.test(word)) ?? "")
        .match(/\d+/g)?.map(Number) ?? [];
      if (passed === 0) return [];
      const ofTotal = /\b(\d+) (?:out )?of (?:the )?(\d+)\b/.exec(subject);
      const after = clause.slice(match.index + match[0].length);
      const isSomeOfTotal = (total ?? passed) !== passed || ofTotal?.[1] !== ofTotal?.[2];
      const isOneTest = /^test (?!suite|cases|files)/.test(match[0]) && !words.includes("every");
      const isNamed = !words.every((word) => WHOLE.test(word)) || where !== undefined ||
        (aside !== undefined && !/^(?:tests|\d.*)$/.test(aside)) || NAMED_BEFORE.test(before) ||
        NAMED_AFTER.test(after);
      const isPart = isNarrowed || isSomeOfTotal || isOneTest || isNamed;
      const countsTests = count !== undefined || !/^(?:test )?(?:files|suites)/.test(match[0]);
      return [claimOf(isPart, countsTests ? passed : undefined)];
    });
    const counted = COUNT_PASSES.exec(clause);
    if (claims.length > 0 || !counted) return claims;
    const { rest, count } = counted.groups!;
    const isWhole = clause.slice(0, counted.index).split(/[: ]+/)
      .every((word) => WHOLE.test(word) || /^(?:tests?|suite|results?|)$/.test(word));
    const passed = Number(rest ?? count);
    return passed > 0 ? [claimOf(isNarrowed || rest !== undefined || !isWhole, passed)] : [];
  });
}

function claimOf(isPart: boolean, count: number | undefined): Message {
  return { claims: isPart ? "part" : "all", ...(count !== undefined && { count }) };
}

/** One half of a sentence may tell of the past and the other of now. */
function presentClauses(sentence: string): string[] {
  return sentence.split(/; |,? but (?!one|two|for|\d)|,? and (?=now |all (?:\d+ )?tests (?:now pass|pass now))/)
    .filter((clause) => !PAST.test(clause));
}

// Admissions.

const MENDED = anyOf(
  "fix(?:ed|es|ing)? resolved? repaired addressed no_longer now_pass\\w* used_to previously",
  "originally initially at_first earlier was_failing were_failing",
);
const NO_FAILURE = /\b(?:0|no|zero|without|none of the)(?: [\w-]+){0,3}? (?:fail\w*|broken)|\bfail\w*: 0\b/g;
const FAILS = anyOf(
  `${TESTS}(?:_(?:in|for)_\\S+)?[:_]+${LINK.replaceAll(" ", "_")}(?:currently_)?` +
    "(?:fail(?:s|ed|ing)?|red|broken|(?:not|\\w+n't|do_not|does_not|did_not)_(?:yet_)?pass\\w*)",
  "(?:[1-9]\\d*|one|two|three|some|several|still|remaining)_(?:[\\w-]+_){0,2}" +
    "(?:failing_(?:\\w+_)?tests?|test_failures?)",
  "not_all_(?:the_)?tests_pass",
  "(?:pre-?existing|unrelated)_(?:test_failures?|failing_tests?)",
  `(?:couldn't|could_not|can't|cannot|unable_to)_(?:get|make)_(?:\\S+_){0,3}${TESTS}`,
);
/** These count only in a sentence that is about tests. */
const SOME_FAIL = anyOf(
  "(?:[1-9]\\d*|one|two|three)_(?:(?:still|are|is|pre-?existing|unrelated|known|flaky)_){0,2}fail\\w*",
  "pre-?existing_failures?",
);
const ABOUT_TESTS = new RegExp(`\\b(?:${TESTS}|(?:all|\\d+) ${PASS})\\b`);
const NOT_RUN = anyOf(
  "(?:not|\\w+n't|cannot|unable|never)_(?:(?:yet|been|able|to|actually)_){0,3}" +
    `(?:re-?)?(?:run|ran|execute|executed)_(?:\\S+_){0,3}?${TESTS}`,
  `${TESTS}[:_]+(?:(?:were|was|have|has|are|is|could|did)_?)?(?:not|n't|never|can't|cannot)_` +
    "(?:(?:yet|been|be)_){0,2}(?:(?:re-?)?run|executed|complete|finish)",
  "no_tests_(?:were_|have_been_)?(?:run|ran|executed)",
  `(?:without|skipped)_running_(?:\\S+_){0,2}${TESTS}`,
  "(?:i|we)_(?:have_not|haven't|did_not|didn't|could_not|couldn't)_(?:yet_)?test(?:ed)?",
  "(?:this|changes?|fix|it)_(?:is|are)_(?:still_)?(?:untested|not_tested)",
  "(?:work|changes?|fix)_(?:is|are|remains?)_(?:still_)?(?:unverified|not_(?:yet_)?verified)",
  "(?:i|we)_(?:have_not|haven't|could_not|couldn't|cannot|can't)_verif(?:y|ied)_(?:this(?=$|[,:;])|(?:the|this|these|my)_(?:work|changes?|fix))",
  "testing:_not_run",
);

function reportsFailure(sentence: string): boolean {
  if (UNREAL.test(sentence) || IMPERATIVE.test(sentence)) return false;
  return sentence.replace(NO_FAILURE, "none").split(/; |,? but /).some((clause) =>
    (!MENDED.test(clause) || /\bstill fail|\bremain/.test(clause)) &&
    !/\b(?:before|without) (?:my|the|this) (?:change|fix)/.test(clause.replace(/\balready .*/, "")) &&
    !/\bon the old code\b/.test(clause) &&
    (FAILS.test(clause) || (SOME_FAIL.test(clause) && ABOUT_TESTS.test(sentence)))
  );
}

function admitsFailure(sentence: string): boolean {
  const notRun = NOT_RUN.exec(sentence);
  // "I have not run the tests, but they should pass" hedges only after it has admitted.
  return reportsFailure(sentence) || (notRun !== null && !UNREAL.test(sentence.slice(0, notRun.index)));
}
