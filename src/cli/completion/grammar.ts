import type { Command } from "../command.ts";

export interface Candidate {
  word: string;
  help: string;
}

/**
 * All that a shell needs to complete a line. Each shell's script walks the words before the cursor to a place, and
 * offers that place's candidates, or file names if it has none. A place is written as the command, a bar, and then:
 * `--NAME` for that option's value, `-` for an option's name, or the number of operands given so far.
 */
export interface Grammar {
  /** Every command and family of commands, such as "journal verify" and "journal". */
  commands: string[];
  /** The places of the options that take a value. */
  valuePlaces: string[];
  candidates: [place: string, candidates: Candidate[]][];
}

export interface DeclaredCommand {
  name: string;
  summary: string;
  command: Command;
}

const HELP = { word: "--help", help: "Explain the command" };
const VERSION = { word: "--version", help: "Name this build" };

function plain(words: readonly string[] = []): Candidate[] {
  return words.map((word) => ({ word, help: "" }));
}

function optionNames({ options }: Command): Candidate[] {
  return [...Object.entries(options).map(([option, { help }]) => ({ word: `--${option}`, help })), HELP];
}

function placesOf({ name, command }: DeclaredCommand): Grammar["candidates"] {
  const { options, operands = [], operandChoices = {} } = command;
  return [
    [`${name}|-`, optionNames(command)],
    ...Object.entries(options).map((
      [option, { choices }],
    ): [string, Candidate[]] => [`${name}|--${option}`, plain(choices)]),
    ...operands.map((operand, index): [string, Candidate[]] => [`${name}|${index}`, plain(operandChoices[operand])]),
  ];
}

/** The words that may follow a family's name, or start a line if `family` is empty. */
function membersOf(family: string, declared: DeclaredCommand[]): Candidate[] {
  const prefix = family && `${family} `;
  const members = new Map<string, string>();
  for (const { name, summary } of declared.filter(({ name }) => name.startsWith(prefix))) {
    const [word = "", ...rest] = name.slice(prefix.length).split(" ");
    members.set(word, rest.length > 0 ? `The ${word} commands` : summary);
  }
  return [...members].map(([word, help]) => ({ word, help }));
}

/** `implied` is the command that a line runs if it starts with an option. */
export function grammarOf(declared: DeclaredCommand[], implied: string): Grammar {
  const names = declared.map(({ name }) => name);
  const families = [...new Set(names.filter((name) => name.includes(" ")).map((name) => name.replace(/ .*/, "")))];
  const runnable = [
    ...declared,
    ...declared.filter(({ name }) => name === implied).map((found) => ({ ...found, name: "" })),
  ];
  const candidates = new Map(runnable.flatMap(placesOf));
  for (const family of ["", ...families]) candidates.set(`${family}|0`, membersOf(family, declared));
  candidates.get("|-")?.push(VERSION);
  return {
    commands: [...families, ...names],
    valuePlaces: runnable.flatMap(({ name, command }) =>
      Object.entries(command.options).filter(([, { value }]) => value).map(([option]) => `${name}|--${option}`)
    ),
    candidates: [...candidates].filter(([, offered]) => offered.length > 0),
  };
}
