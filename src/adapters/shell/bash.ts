// Walks the syntax of a bash line in the order in which it would run, carrying what is known along every way through.
import {
  type AndOr,
  type Case,
  type Command,
  type CompoundList,
  forEachChild,
  type If,
  parse,
  type ParsedScript,
  type Pipeline,
  type Redirected,
  type SyntaxNode,
  type WordPart,
} from "unbash";
import { BUILTINS, optionsAfter } from "./builtins.ts";
import {
  assignmentOf,
  hasTimeLimit,
  inputOf,
  type ReadableLine,
  SHELL_LIMITS,
  type ShellAssignment,
  type ShellInput,
  type ShellWord,
  Unreadable,
  wordOf,
  writesFile,
} from "./command.ts";
import {
  type CommandSet,
  DEFAULT_OPTIONS,
  endsEitherWay,
  fails,
  firstState,
  type Flow,
  goesNowhere,
  inSubshell,
  join,
  joinFlows,
  mishap,
  never,
  newScope,
  only,
  regardless,
  type Scope,
  type State,
  succeeds,
} from "./flow.ts";
import { type ShellCall, shellCallIn, unwrap } from "./wrappers.ts";

const MAX_SUBSTITUTED_CHARACTERS = 2 * SHELL_LIMITS.characters;

export function readBash(line: string, folder: string | undefined): ReadableLine {
  const start = firstState(folder);
  const scope = newScope(start);
  const end = inSubshell(start, scope, (inner) => walkText(line, succeeds(start), inner));
  const { started } = regardless(end);
  const passed = end.zero.reach === "never" ? 0n : end.zero.passed;
  const failed = end.nonZero.reach === "ordinarily" ? end.nonZero.failed : 0n;
  const { commands, foldersEntered, writesFile } = scope.line;
  return {
    readable: true,
    commands: commands.map((command) => ({
      ...command,
      exitZeroProvesSuccess: (passed & only(command.order)) !== 0n,
      failureIsItsOwn: (failed & only(command.order)) !== 0n,
      certainlyRuns: (started & only(command.order)) !== 0n,
    })),
    foldersEntered: [...foldersEntered],
    writesFile,
  };
}

function walkText(text: string, previous: Flow, scope: Scope): Flow {
  return walk(parse(text), previous, scope);
}

function deeper(scope: Scope): Scope {
  if (scope.depth >= SHELL_LIMITS.depth) {
    throw new Unreadable(`it is nested more than ${SHELL_LIMITS.depth} levels deep`);
  }
  return { ...scope, depth: scope.depth + 1 };
}

/** `previous` is how the command before ended, which a bare `exit` passes on. */
function walk(node: SyntaxNode, previous: Flow, scope: Scope): Flow {
  const state = regardless(previous);
  switch (node.type) {
    case "Script":
    case "CompoundList":
      return walkList(node, previous, deeper(scope));
    case "Statement":
      if (!node.background) return walk(node.command, previous, scope);
      inSubshell(state, { ...scope, background: true }, (inner) => walk(node.command, previous, inner));
      return succeeds(state);
    case "AndOr":
      return walkChain(node, previous, scope);
    case "Pipeline":
      return walkPipeline(node, previous, scope);
    case "Command":
      return obeyErrexit(walkSimpleCommand(node, previous, scope), scope);
    case "Subshell":
      return obeyErrexit(inSubshell(state, scope, (inner) => walk(node.body, previous, inner)), scope);
    case "BraceGroup":
      return walk(node.body, previous, scope);
    case "Redirected":
      return walkRedirected(node, previous, scope);
    case "If":
      return walkIf(node, previous, scope);
    case "Case":
      return walkCase(node, state, scope);
    case "For":
    case "Select":
      for (const word of node.wordlist ?? []) expand(word, state, scope);
      scope.shell.assign([{ name: node.name.value, value: undefined, exported: false }]);
      return walkLoop([node.body], state, scope);
    case "ArithmeticFor":
      for (const part of [node.initialize, node.test, node.update]) {
        if (part) expand(part, state, { ...scope, inLoop: true });
      }
      return walkLoop([node.body], state, scope);
    case "While":
      return walkLoop([node.clause, node.body], state, scope);
    case "Function":
      scope.line.functions.add(node.name.value);
      // The body is listed once, here, though it may be called from anywhere.
      inSubshell(
        state,
        { ...scope, inLoop: true },
        (inner) => walk(node.body, inner.shell.runUnseenCode(state), inner),
      );
      return succeeds(state);
    case "Coproc":
      inSubshell(state, { ...scope, background: true }, (inner) => walk(node.body, previous, inner));
      return succeeds(state);
    case "TestCommand":
    case "ArithmeticCommand":
      expand(node, state, scope);
      return obeyErrexit(endsEitherWay(state), scope);
    default:
      throw new Unreadable(`it holds syntax that is not known here (${node.type})`);
  }
}

function walkList(list: ParsedScript | CompoundList, previous: Flow, scope: Scope): Flow {
  const error = list.type === "Script" ? list.errors?.[0] : undefined;
  // The parser's message can quote the line, and a line can hold secrets.
  if (error) throw new Unreadable("it is not valid bash");
  if (list.commands.length === 0) return succeeds(regardless(previous));
  return list.commands.reduce((flow, statement) => {
    countStep(scope);
    return walk(statement, flow, scope);
  }, previous);
}

function countStep({ line }: Scope): void {
  if (++line.steps > SHELL_LIMITS.commands) throw new Unreadable(`it has more than ${SHELL_LIMITS.commands} commands`);
}

/** Under `set -e` a failure ends the shell. Inside a condition, shells and versions differ, so both are allowed for. */
function obeyErrexit(flow: Flow, { shell, inCondition }: Scope): Flow {
  const { errexit } = flow.nonZero.options;
  if (errexit === false) return flow;
  shell.mayEnd(fails(flow.nonZero));
  return errexit && !inCondition ? { zero: flow.zero, nonZero: never(flow.nonZero) } : flow;
}

function walkChain({ commands, operators }: AndOr, previous: Flow, scope: Scope): Flow {
  const condition = { ...scope, inCondition: true };
  let flow = walk(commands[0]!, previous, condition);
  for (const [index, command] of commands.slice(1).entries()) {
    countStep(scope);
    const [taken, skipped] = operators[index] === "&&"
      ? [succeeds(flow.zero), fails(flow.nonZero)]
      : [fails(flow.nonZero), succeeds(flow.zero)];
    flow = joinFlows(walk(command, taken, index === operators.length - 1 ? scope : condition), skipped);
  }
  return flow;
}

function walkPipeline({ prefixes, commands }: Pipeline, previous: Flow, outer: Scope): Flow {
  const negations = prefixes.filter(({ type }) => type === "Negation").length;
  const scope = {
    ...outer,
    inCondition: outer.inCondition || negations > 0,
    wrappers: prefixes.length > negations ? [...outer.wrappers, "time"] : outer.wrappers,
  };
  const flow = commands.length === 1
    ? walk(commands[0]!, previous, scope)
    : obeyErrexit(walkPipe(commands, regardless(previous), scope), scope);
  return negations % 2 === 0 ? flow : { zero: flow.nonZero, nonZero: flow.zero };
}

function walkPipe(commands: Pipeline["commands"], state: State, scope: Scope): Flow {
  let { started, passed } = state;
  const pipe = scope.pipe ?? scope.line.commands.length;
  for (const [index, command] of commands.entries()) {
    if (index > 0) countStep(scope);
    const flow = inSubshell(state, { ...scope, pipe }, (inner) => walk(command, endsEitherWay(state), inner));
    started |= regardless(flow).started;
    const decides = state.options.pipefail || index === commands.length - 1;
    if (decides && flow.zero.reach !== "never") passed |= flow.zero.passed;
  }
  // No failure is put down to one command of a pipe: the person's own shell may have `pipefail` on.
  return { zero: { ...state, started, passed }, nonZero: { ...state, started } };
}

function walkRedirected({ command, redirects }: Redirected, previous: Flow, scope: Scope): Flow {
  const state = regardless(previous);
  for (const redirection of redirects) expand(redirection, state, scope);
  const flow = walk(command, previous, { ...scope, writesFile: scope.writesFile || redirects.some(writesFile) });
  return joinFlows(flow, fails(mishap(state)));
}

function walkIf(node: If, previous: Flow, scope: Scope): Flow {
  const branches: Flow[] = [];
  let untaken = previous;
  for (const { clause, then } of [node, ...node.elif]) {
    const tested = walk(clause, untaken, { ...scope, inCondition: true });
    branches.push(walk(then, succeeds(tested.zero), scope));
    untaken = fails(tested.nonZero);
  }
  return branches.reduce(joinFlows, node.else ? walk(node.else, untaken, scope) : succeeds(untaken.nonZero));
}

function walkCase({ word, items }: Case, state: State, scope: Scope): Flow {
  expand(word, state, scope);
  let flow = succeeds(state);
  let entry = state;
  for (const { pattern, body, terminator } of items) {
    for (const alternative of pattern) expand(alternative, entry, scope);
    const branch = walk(body, endsEitherWay(entry), scope);
    if (terminator === ";&" || terminator === ";;&") entry = join(entry, regardless(branch));
    flow = joinFlows(flow, branch);
  }
  return flow;
}

/** A loop may run any number of times and be left anywhere, so nothing is learnt from it. */
function walkLoop(parts: CompoundList[], state: State, scope: Scope): Flow {
  const { shell, line } = scope;
  const before = { changes: shell.changes, assignments: shell.assignments.length, commands: line.commands.length };
  const inner = { ...scope, inLoop: true, inCondition: true };
  for (const part of parts) walk(part, endsEitherWay(state), inner);
  const changed = shell.changes !== before.changes;
  // The next round starts with whatever this one has left.
  const assigned = shell.assignments.slice(before.assignments);
  for (const command of line.commands.slice(before.commands)) {
    command.assignments = [...new Set([...command.assignments, ...assigned])];
    if (changed) command.folder = undefined;
  }
  return changed ? shell.runUnseenCode(state) : endsEitherWay(state);
}

/** Lists the commands inside a word or a redirection, and notes how expanding it can go wrong. */
function expand(node: SyntaxNode, state: State, scope: Scope): void {
  const { shell, line } = scope;
  switch (node.type) {
    case "CommandExpansion":
    case "ArithmeticCommandExpansion":
    case "ProcessSubstitution": {
      line.substitutedCharacters += node.text.length;
      if (line.substitutedCharacters > MAX_SUBSTITUTED_CHARACTERS) {
        throw new Unreadable("its substitutions are too long for how deeply they are nested");
      }
      const { script } = node;
      if (!script) throw new Unreadable("it holds a substitution that cannot be parsed");
      if (node.text.startsWith("${")) throw new Unreadable("it holds a substitution that runs in the shell itself");
      const background = scope.background || node.type === "ProcessSubstitution";
      inSubshell(state, { ...scope, background }, (inner) => walk(script, endsEitherWay(state), inner));
      return;
    }
    case "Redirect":
      line.writesFile ||= writesFile(node);
      // Dash takes `npm test &> log` for a run in the background, and then exits 0.
      if (scope.mayBeDash && node.operator.startsWith("&")) shell.mayEnd(endsEitherWay(state));
      break;
    case "SimpleExpansion":
    case "ParameterExpansion":
      if (state.options.nounset !== false) shell.mayEnd(fails(state));
      if (node.type === "ParameterExpansion" && !/^\$\{#?\w+(\[@\])?(\}|:?[-+=]|[#%/])/.test(node.text)) {
        shell.mayEnd(endsEitherWay(state));
      }
      break;
    case "ArithmeticExpansion":
      // After an error here, bash drops the rest of the line and goes on with the next.
      shell.mayEnd(endsEitherWay(state));
      break;
  }
  const inner = deeper(scope);
  forEachChild(node, (child) => expand(child, state, inner));
}

/** A command, behind its wrappers. */
interface Invocation {
  words: ShellWord[];
  assignments: ShellAssignment[];
  input: ShellInput | undefined;
}

function walkSimpleCommand(node: Command, previous: Flow, outer: Scope): Flow {
  outer.line.words += 1 + node.prefix.length + node.suffix.length;
  if (outer.line.words > SHELL_LIMITS.words) throw new Unreadable(`it has more than ${SHELL_LIMITS.words} words`);
  const state = forgetTimeouts(regardless(previous), outer);
  const captured = capturedScript(node);
  const flowOfCapture = captured && walkCapture(captured, state, outer);
  for (const part of captured ? [] : [node.name, ...node.prefix, ...node.suffix]) {
    if (part) expand(part, state, outer);
  }
  const scope = { ...outer, writesFile: outer.writesFile || node.redirects.some(writesFile) };
  const assignments = node.prefix.filter((part) => part.type === "Assignment")
    .map((part) => assignmentOf(part, node.name !== undefined));
  if (!node.name) {
    scope.shell.assign(assignments);
    return flowOfCapture ?? endsEitherWay(state);
  }
  const words = [node.name, ...node.args].map(wordOf);
  const flow = walkWrapped({ words, assignments, input: inputOf(node.redirects) }, state, previous, scope);
  return node.redirects.length > 0 ? joinFlows(flow, fails(mishap(state))) : flow;
}

/** Only the exit code tells a time-out from a failure, and the next command replaces it. */
function forgetTimeouts(state: State, { line }: Scope): State {
  const timed = line.commands.filter(({ wrappers }) => hasTimeLimit(wrappers));
  return { ...state, failed: timed.reduce((failed, { order }) => failed & ~only(order), state.failed) };
}

/** The script of `output=$(script)`, whose exit code is that of the whole assignment. */
function capturedScript({ name, prefix: [first, ...others] }: Command): ParsedScript | undefined {
  if (name || others.length > 0 || first?.type !== "Assignment" || first.index) return undefined;
  const outer = first.value.type === "Word" ? first.value.parts ?? [] : [];
  const [part, ...rest] = outer.flatMap<WordPart>((part) => part.type === "DoubleQuoted" ? part.parts : [part]);
  return part?.type === "CommandExpansion" && !part.text.startsWith("${") && rest.length === 0
    ? part.script
    : undefined;
}

function walkCapture(script: ParsedScript, state: State, scope: Scope): Flow {
  // Whether a substitution inherits `set -e` depends on the shell.
  return inSubshell(
    state,
    { ...scope, inCondition: true },
    (inner) => walk(script, endsEitherWay(state), inner),
  );
}

function walkWrapped(outer: Invocation, state: State, previous: Flow, outerScope: Scope): Flow {
  const { shell, line } = outerScope;
  const { words, wrappers, assignments, understood } = unwrap(outer.words);
  const invocation = { ...outer, words, assignments: [...outer.assignments, ...assignments] };
  const repeats = wrappers.includes("xargs");
  const scope = {
    ...outerScope,
    wrappers: [...outerScope.wrappers, ...wrappers],
    inLoop: outerScope.inLoop || repeats,
  };
  const staysInShell = wrappers.every((name) => name === "command" || name === "builtin");

  if (
    line.functions.has(outer.words[0]!.text) || (staysInShell && !words[0]!.literal && !words[0]!.text.includes("/"))
  ) {
    list(invocation, state, scope);
    return shell.runUnseenCode(state);
  }
  if (staysInShell && understood) return walkInShell(invocation, state, previous, scope);

  // `xargs` can put its input into a script's text.
  const followed = understood && !(repeats && shellCallIn(words, undefined));
  if (!followed) list(outer, state, outerScope);
  const inner = walkProgram(invocation, understood ? state : { ...state, folder: undefined }, scope);
  const flow = followed && !repeats ? joinFlows(inner, fails(mishap(state))) : endsEitherWay(state);
  if (wrappers.find((name) => name !== "command" && name !== "builtin") !== "exec") return flow;
  shell.mayEnd(flow);
  return goesNowhere(state);
}

function walkInShell(invocation: Invocation, state: State, previous: Flow, scope: Scope): Flow {
  const { shell, line } = scope;
  const [name, ...args] = invocation.words as [ShellWord, ...ShellWord[]];
  if (name.text === "eval" && args.every(({ literal }) => literal)) {
    shell.assign(invocation.assignments);
    const script = args.map(({ text }) => text).join(" ").replace(/^-- /, "");
    return walkText(script, previous, { ...scope, wrappers: [...scope.wrappers, "eval"] });
  }
  // An older dash has no `pipefail`, and exits when asked for it.
  if (scope.mayBeDash && args.some(({ text }) => text === "pipefail")) shell.mayEnd(fails(state));
  if (name.text === "exec") shell.writesFile ||= scope.writesFile;
  const builtin = BUILTINS.get(name.text);
  if (!builtin) return walkProgram(invocation, state, scope);

  const self = list(invocation, state, scope);
  if (name.text === "trap") listTrapAction(args, state, scope);
  const started = { ...state, started: state.started | self };
  return endedBy(self, builtin({ args, state: started, previous, shell, foldersEntered: line.foldersEntered }));
}

function listTrapAction(args: ShellWord[], state: State, scope: Scope): void {
  const [action, signal] = args[0]?.text === "--" ? args.slice(1) : args;
  if (!signal || !action?.literal || action.text.startsWith("-")) return;
  const later = { ...scope, inLoop: true, wrappers: [...scope.wrappers, "trap"] };
  inSubshell(state, later, (inner) => walkText(action.text, inner.shell.runUnseenCode(state), inner));
}

function walkProgram(invocation: Invocation, state: State, scope: Scope): Flow {
  const call = shellCallIn(invocation.words, invocation.input);
  if (call) return walkShellCall(call, invocation, state, scope);
  const self = list(invocation, state, scope);
  return endedBy(self, endsEitherWay({ ...state, started: state.started | self }));
}

function walkShellCall(call: ShellCall, invocation: Invocation, state: State, scope: Scope): Flow {
  const options = optionsAfter(DEFAULT_OPTIONS, call.options);
  if (!options) list(invocation, state, scope);
  const mayBeDash = call.name === "sh" || call.name === "dash";
  const childScope = { ...scope, wrappers: [...scope.wrappers, call.name], inCondition: false, mayBeDash };
  const flow = inSubshell(state, childScope, (inner) => {
    inner.shell.assign(invocation.assignments);
    const start = { ...state, pushedFolders: [], options: options ?? DEFAULT_OPTIONS };
    return walkText(call.script, options ? succeeds(start) : inner.shell.runUnseenCode(start), inner);
  });
  if (call.fromInput) return endsEitherWay(state);
  return mayBeDash && options?.pipefail ? joinFlows(flow, fails(state)) : flow;
}

function endedBy(self: CommandSet, { zero, nonZero }: Flow): Flow {
  return { zero: { ...zero, passed: zero.passed | self }, nonZero: { ...nonZero, failed: nonZero.failed | self } };
}

/** Adds a command to the line's. What is proved of it is filled in when the whole line has been walked. */
function list({ words, assignments, input }: Invocation, { folder }: State, scope: Scope): CommandSet {
  const { line, shell, wrappers, background, pipe, inLoop } = scope;
  const order = line.commands.length;
  line.commands.push({
    order,
    words,
    wrappers,
    assignments: [...shell.assignments, ...assignments],
    input,
    folder,
    background,
    pipe,
    inLoop,
    writesFile: scope.writesFile || shell.writesFile,
    exitZeroProvesSuccess: false,
    failureIsItsOwn: false,
    certainlyRuns: false,
  });
  // One round of a loop says nothing of the others.
  return inLoop ? 0n : only(order);
}
