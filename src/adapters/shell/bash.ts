// Walks the syntax of a bash line in the order in which it would run, carrying what is known along every way through.
import { forEachChild, parse } from "unbash";
import type { AndOr, Case, CompoundList, If, ParsedScript, Pipeline, Redirected, SyntaxNode } from "unbash";
import { type ReadableLine, SHELL_LIMITS, Unreadable } from "./command.ts";
import {
  endsEitherWay,
  fails,
  firstState,
  type Flow,
  join,
  joinFlows,
  mishap,
  never,
  only,
  regardless,
  type State,
  succeeds,
} from "./flow.ts";
import { inSubshell, newScope, type Scope, type Walker } from "./scope.ts";
import { walkSimpleCommand } from "./simple_command.ts";
import { writesFile } from "./words.ts";

const MAX_SUBSTITUTED_CHARACTERS = 2 * SHELL_LIMITS.characters;

const WALKER: Walker = { walk, walkText, expand };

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
      return obeyErrexit(walkSimpleCommand(node, previous, scope, WALKER), scope);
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
  for (const [index, command] of commands.entries()) {
    if (index > 0) countStep(scope);
    const flow = inSubshell(state, { ...scope, inPipe: true }, (inner) => walk(command, endsEitherWay(state), inner));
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
