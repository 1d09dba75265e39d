// Finds the command behind programs that only start another: `timeout 60 env CI=1 npm test`, `bash -lc "npm test"`.
import {
  assignmentIn,
  POSIX_SHELL,
  programName,
  SHELL_LIMITS,
  type ShellAssignment,
  type ShellInput,
  type ShellWord,
  Unreadable,
} from "./command.ts";

interface Wrapper {
  /** Options that stand alone, or have their value attached, and change nothing that we report. */
  flags?: RegExp;
  /** Options whose value is the next word, and that change nothing that we report. */
  valued?: RegExp;
  /** Other options whose value is the next word. */
  otherValued?: RegExp;
  /** Options with which no command is started. */
  startsNothing?: RegExp;
  /** How many words stand between the options and the command. */
  operands?: number;
  takesAssignments?: boolean;
}

const TIMEOUT: Wrapper = {
  flags: /^(-v|--verbose|--foreground|-[ks].+|--(kill-after|signal)=.+)$/,
  valued: /^(-[ks]|--kill-after|--signal)$/,
  operands: 1,
};

const WRAPPERS = new Map<string, Wrapper>(Object.entries({
  builtin: {},
  command: { flags: /^-p$/, startsNothing: /^-p?[vV]/ },
  env: { otherValued: /^(-[uCP]|--unset|--chdir)$/, startsNothing: /^(-S|--split-string)/, takesAssignments: true },
  exec: { valued: /^-a$/ },
  gtimeout: TIMEOUT,
  nice: { flags: /^(-n?-?\d+|--adjustment=.+)$/, valued: /^(-n|--adjustment)$/ },
  nohup: {},
  setsid: {},
  stdbuf: { flags: /^(-[ioe].+|--(input|output|error)=.+)$/, valued: /^-[ioe]$/ },
  sudo: {
    flags: /^(-[EHnS]+|--preserve-env(=.+)?|--non-interactive|--(user|group)=.+)$/,
    valued: /^(-[EHnS]*[ugp]|--user|--group)$/,
    otherValued: /^(-[CDRThrt]|--chdir)$/,
    startsNothing: /^(-[elvVK]|--list|--edit|--validate)$/,
    takesAssignments: true,
  },
  time: { flags: /^(-[pvl]|--verbose|--format=.*)$/, valued: /^(-f|--format)$/, otherValued: /^(-o|--output)$/ },
  timeout: TIMEOUT,
  xargs: {
    flags: /^(-[0rtx]+|-[ILPnds].+|--null|--no-run-if-empty|--(max-args|max-procs|delimiter)=.+)$/,
    valued: /^-[0rtx]*[EILPadns]$/,
  },
}));

/** Stands for the arguments that `xargs` adds. */
const WORDS_FROM_INPUT: ShellWord = { text: "", literal: false, pathPattern: false };

export interface Unwrapped {
  words: ShellWord[];
  wrappers: string[];
  assignments: ShellAssignment[];
  /** False when a wrapper has an option that we do not follow, which may change the folder or the exit code. */
  understood: boolean;
}

function unwrapOne(outer: Unwrapped): Unwrapped | undefined {
  const name = programName(outer.words[0]) ?? "";
  const wrapper = WRAPPERS.get(name);
  if (!wrapper) return undefined;
  // `setsid` may return before its command has ended.
  let understood = outer.understood && name !== "setsid";
  let next = 1;
  while (outer.words[next]?.text.startsWith("-")) {
    const option = outer.words[next++]!.text;
    if (option === "--") break;
    if (option === "--help" || option === "--version" || wrapper.startsNothing?.test(option)) return undefined;
    if (wrapper.valued?.test(option) || wrapper.otherValued?.test(option)) next++;
    understood &&= Boolean(wrapper.flags?.test(option) || wrapper.valued?.test(option));
  }
  const assignments = [...outer.assignments];
  for (; wrapper.takesAssignments && next < outer.words.length; next++) {
    const assignment = assignmentIn(outer.words[next]!, true);
    if (!assignment) break;
    assignments.push(assignment);
  }
  const words = outer.words.slice(next + (wrapper.operands ?? 0));
  if (words.length === 0) return undefined;
  if (name === "xargs") words.push(WORDS_FROM_INPUT);
  return { words, wrappers: [...outer.wrappers, name], assignments, understood };
}

export function unwrap(words: ShellWord[]): Unwrapped {
  let command: Unwrapped = { words, wrappers: [], assignments: [], understood: true };
  for (let inner = unwrapOne(command); inner; inner = unwrapOne(command)) {
    command = inner;
    if (command.wrappers.length > SHELL_LIMITS.depth) {
      throw new Unreadable(`it has over ${SHELL_LIMITS.depth} wrappers`);
    }
  }
  return command;
}

export interface ShellCall {
  name: string;
  script: string;
  /** Its options, as `set` would take them. */
  options: string[];
  /** The script came on standard input, where its own commands may swallow the rest of it. */
  fromInput: boolean;
}

/** Recognises a shell that is given a literal script, by `-c` or as `input`. */
export function shellCallIn(words: ShellWord[], input: ShellInput | undefined): ShellCall | undefined {
  const name = programName(words[0]) ?? "";
  if (!POSIX_SHELL.test(name)) return undefined;
  const options: string[] = [];
  let hasScript = false;
  let next = 1;
  while (/^[-+]/.test(words[next]?.text ?? "")) {
    const option = words[next++]!.text;
    if (option === "--") break;
    if (["--login", "--noprofile", "--norc"].includes(option)) continue;
    const isLong = option.startsWith("--");
    hasScript ||= !isLong && option.includes("c");
    options.push(isLong ? option : option.replace(/[cl]/g, ""));
    if (!isLong && /o/i.test(option)) options.push(words[next++]?.text ?? "");
  }
  const operand = words[next];
  if (hasScript) return operand?.literal ? { name, script: operand.text, options, fromInput: false } : undefined;
  if (operand || !input || "file" in input || !input.literal) return undefined;
  return { name, script: input.text, options, fromInput: true };
}
