// One command with its words: lists it, and works out what its exit code will show.
import type { Command, ParsedScript, WordPart } from "unbash";
import { BUILTINS, optionsAfter } from "./builtins.ts";
import { SHELL_LIMITS, type ShellAssignment, type ShellWord, Unreadable } from "./command.ts";
import {
  type CommandSet,
  DEFAULT_OPTIONS,
  endsEitherWay,
  fails,
  type Flow,
  goesNowhere,
  joinFlows,
  mishap,
  only,
  regardless,
  type State,
  succeeds,
} from "./flow.ts";
import { inSubshell, type Scope, type Walker } from "./scope.ts";
import { assignmentOf, literalInput, wordOf, writesFile } from "./words.ts";
import { hasTimeLimit, type ShellCall, shellCallIn, unwrap } from "./wrappers.ts";

/** A command, behind its wrappers. */
interface Invocation {
  words: ShellWord[];
  assignments: ShellAssignment[];
  /** The literal text on its standard input. */
  input: string | undefined;
}

export function walkSimpleCommand(node: Command, previous: Flow, outer: Scope, walker: Walker): Flow {
  outer.line.words += 1 + node.prefix.length + node.suffix.length;
  if (outer.line.words > SHELL_LIMITS.words) throw new Unreadable(`it has more than ${SHELL_LIMITS.words} words`);
  const state = forgetTimeouts(regardless(previous), outer);
  const captured = capturedScript(node);
  const flowOfCapture = captured && walkCapture(captured, state, outer, walker);
  for (const part of captured ? [] : [node.name, ...node.prefix, ...node.suffix]) {
    if (part) walker.expand(part, state, outer);
  }
  const scope = { ...outer, writesFile: outer.writesFile || node.redirects.some(writesFile) };
  const assignments = node.prefix.filter((part) => part.type === "Assignment")
    .map((part) => assignmentOf(part, node.name !== undefined));
  if (!node.name) {
    scope.shell.assign(assignments);
    return flowOfCapture ?? endsEitherWay(state);
  }
  const words = [node.name, ...node.args].map(wordOf);
  const flow = walkWrapped({ words, assignments, input: literalInput(node.redirects) }, state, previous, scope, walker);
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

function walkCapture(script: ParsedScript, state: State, scope: Scope, walker: Walker): Flow {
  // Whether a substitution inherits `set -e` depends on the shell.
  return inSubshell(
    state,
    { ...scope, inCondition: true },
    (inner) => walker.walk(script, endsEitherWay(state), inner),
  );
}

function walkWrapped(outer: Invocation, state: State, previous: Flow, outerScope: Scope, walker: Walker): Flow {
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
  if (staysInShell && understood) return walkInShell(invocation, state, previous, scope, walker);

  // `xargs` can put its input into a script's text.
  const followed = understood && !(repeats && shellCallIn(words, undefined));
  if (!followed) list(outer, state, outerScope);
  const inner = walkProgram(invocation, understood ? state : { ...state, folder: undefined }, scope, walker);
  const flow = followed && !repeats ? joinFlows(inner, fails(mishap(state))) : endsEitherWay(state);
  if (wrappers.find((name) => name !== "command" && name !== "builtin") !== "exec") return flow;
  shell.mayEnd(flow);
  return goesNowhere(state);
}

function walkInShell(invocation: Invocation, state: State, previous: Flow, scope: Scope, walker: Walker): Flow {
  const { shell, line } = scope;
  const [name, ...args] = invocation.words as [ShellWord, ...ShellWord[]];
  if (name.text === "eval" && args.every(({ literal }) => literal)) {
    shell.assign(invocation.assignments);
    const script = args.map(({ text }) => text).join(" ").replace(/^-- /, "");
    return walker.walkText(script, previous, { ...scope, wrappers: [...scope.wrappers, "eval"] });
  }
  // An older dash has no `pipefail`, and exits when asked for it.
  if (scope.mayBeDash && args.some(({ text }) => text === "pipefail")) shell.mayEnd(fails(state));
  if (name.text === "exec") shell.writesFile ||= scope.writesFile;
  const builtin = BUILTINS.get(name.text);
  if (!builtin) return walkProgram(invocation, state, scope, walker);

  const self = list(invocation, state, scope);
  if (name.text === "trap") listTrapAction(args, state, scope, walker);
  const started = { ...state, started: state.started | self };
  return endedBy(self, builtin({ args, state: started, previous, shell, foldersEntered: line.foldersEntered }));
}

function listTrapAction(args: ShellWord[], state: State, scope: Scope, walker: Walker): void {
  const [action, signal] = args[0]?.text === "--" ? args.slice(1) : args;
  if (!signal || !action?.literal || action.text.startsWith("-")) return;
  const later = { ...scope, inLoop: true, wrappers: [...scope.wrappers, "trap"] };
  inSubshell(state, later, (inner) => walker.walkText(action.text, inner.shell.runUnseenCode(state), inner));
}

function walkProgram(invocation: Invocation, state: State, scope: Scope, walker: Walker): Flow {
  const call = shellCallIn(invocation.words, invocation.input);
  if (call) return walkShellCall(call, invocation, state, scope, walker);
  const self = list(invocation, state, scope);
  return endedBy(self, endsEitherWay({ ...state, started: state.started | self }));
}

function walkShellCall(call: ShellCall, invocation: Invocation, state: State, scope: Scope, walker: Walker): Flow {
  const options = optionsAfter(DEFAULT_OPTIONS, call.options);
  if (!options) list(invocation, state, scope);
  const mayBeDash = call.name === "sh" || call.name === "dash";
  const childScope = { ...scope, wrappers: [...scope.wrappers, call.name], inCondition: false, mayBeDash };
  const flow = inSubshell(state, childScope, (inner) => {
    inner.shell.assign(invocation.assignments);
    const start = { ...state, pushedFolders: [], options: options ?? DEFAULT_OPTIONS };
    return walker.walkText(call.script, options ? succeeds(start) : inner.shell.runUnseenCode(start), inner);
  });
  if (call.fromInput) return endsEitherWay(state);
  return mayBeDash && options?.pipefail ? joinFlows(flow, fails(state)) : flow;
}

function endedBy(self: CommandSet, { zero, nonZero }: Flow): Flow {
  return { zero: { ...zero, passed: zero.passed | self }, nonZero: { ...nonZero, failed: nonZero.failed | self } };
}

/** Adds a command to the line's. What is proved of it is filled in when the whole line has been walked. */
function list({ words, assignments }: Invocation, { folder }: State, scope: Scope): CommandSet {
  const { line, shell, wrappers, background, inPipe, inLoop } = scope;
  const order = line.commands.length;
  line.commands.push({
    order,
    words,
    wrappers,
    assignments: [...shell.assignments, ...assignments],
    folder,
    background,
    inPipe,
    inLoop,
    writesFile: scope.writesFile || shell.writesFile,
    exitZeroProvesSuccess: false,
    failureIsItsOwn: false,
    certainlyRuns: false,
  });
  // One round of a loop says nothing of the others.
  return inLoop ? 0n : only(order);
}
