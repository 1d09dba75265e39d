// Reads the simple PowerShell lines: plain and quoted words, in commands joined by `|`, `;` or `&&`.
import { isAbsolute, resolve } from "node:path";
import { literalWord, type ReadableLine, SHELL_LIMITS, type ShellWord, Unreadable } from "./command.ts";

/** PowerShell also takes typographic quotes and dashes for syntax, so they are left out with the rest of it. */
const TOKEN =
  /[ \t]*(?:(?<separator>&&|[|;\n])|(?<call>&)(?=[ \t])|(?:2>&1|'(?<single>[^'‘-‛]*)'|"(?<double>[^"$`“-„]*)"|(?<bare>[\p{L}\p{N}_./\\:=+*?~,-]+))(?=[ \t|;\n]|&&|$))/guy;

const KEYWORDS = /^(\.|exit|return|throw|break|continue|if|for|foreach|while|do|switch|try|trap|function|filter)$/i;
const CHANGES_FOLDER = /^(cd|cd\.\.|cd\\|chdir|sl|pushd|popd|(set|push|pop)-location|[a-z]:|.*\.ps1)$/i;

const ENTERS_FOLDER = /^(cd|chdir|sl|pushd|(set|push)-location)$/i;

const notSimple = (): Unreadable => new Unreadable("it is more than a simple PowerShell line");

/** A command, and what joins it to the next. */
interface Piece {
  words: ShellWord[];
  joinedBy?: string;
}

/** A statement such as `$env:CI = "1"`, at the start of a line. */
const SETS_VARIABLE = /\s*\$env:(\w+) *= *(?:'([^'‘-‛]*)'|"([^"$`“-„]*)"|(\d+)) *[;\n]/giy;

function splitIntoCommands(line: string): Piece[] {
  const pieces: Piece[] = [{ words: [] }];
  let end = 0;
  let count = 0;
  let isCalled = false;
  for (const token of line.matchAll(TOKEN)) {
    if (++count > SHELL_LIMITS.words) throw new Unreadable(`it has more than ${SHELL_LIMITS.words} words`);
    end = token.index + token[0].length;
    const { separator, call, single, double, bare } = token.groups!;
    const piece = pieces.at(-1)!;
    const quoted = single ?? double;
    // A command starts with a name, or with `&`. A quoted text or a number in its place is an expression.
    const isName = bare ? /^[\p{L}._\\/]/u.test(bare) && !KEYWORDS.test(bare) : isCalled && quoted !== undefined;
    if (piece.words.length === 0 ? !isName && (!call || isCalled) : call) throw notSimple();
    isCalled = call !== undefined;
    if (separator) {
      piece.joinedBy = separator;
      pieces.push({ words: [] });
    } else if (quoted !== undefined) piece.words.push(literalWord(quoted));
    else if (bare) {
      piece.words.push(/^~|[*?]/.test(bare) ? { text: bare, literal: false, pathPattern: true } : literalWord(bare));
    }
    if (pieces.length > SHELL_LIMITS.commands) {
      throw new Unreadable(`it has more than ${SHELL_LIMITS.commands} commands`);
    }
  }
  if (end < line.length || pieces.at(-1)!.words.length === 0) throw notSimple();
  return pieces;
}

/** Where a command leaves the shell, if it is taken to succeed. */
function folderAfter([name, ...args]: ShellWord[], folder: string | undefined): string | undefined {
  if (!CHANGES_FOLDER.test(name!.text)) return folder;
  const [target, ...others] = args.filter(({ text }) => !/^-(literal)?path$/i.test(text));
  if (!ENTERS_FOLDER.test(name!.text) || !target?.literal || others.length > 0 || /^[-+]/.test(target.text)) {
    return undefined;
  }
  const path = target.text.replaceAll("\\", "/");
  return folder !== undefined || isAbsolute(path) ? resolve(folder ?? "", path) : undefined;
}

export function readPowerShell(text: string, start: string | undefined): ReadableLine {
  const whole = text.replaceAll("\r\n", "\n").trim();
  const variables = [...whole.matchAll(SETS_VARIABLE)];
  const assignments = variables.map(([, name = "", single, double, number]) => ({
    name,
    value: single ?? double ?? number,
    exported: true,
  }));
  const line = whole.slice(variables.reduce((length, [statement]) => length + statement.length, 0)).trim();
  const pieces = splitIntoCommands(line);
  const folders = [start];
  for (const { words } of pieces) folders.push(folderAfter(words, folders.at(-1)));
  const onlyMoves = ({ words }: Piece): boolean => ENTERS_FOLDER.test(words[0]!.text);
  let pipe: number | undefined;
  const commands = pieces.map(({ words, joinedBy }, order) => {
    pipe = pieces[order - 1]?.joinedBy === "|" ? pipe : joinedBy === "|" ? order : undefined;
    const [before, after] = [pieces.slice(0, order), pieces.slice(order, -1)];
    const certainlyRuns = before.every((piece) => piece.joinedBy !== "&&" || onlyMoves(piece));
    return {
      order,
      words,
      wrappers: [],
      assignments,
      folder: folders[order],
      background: false,
      pipe,
      inLoop: false,
      writesFile: false,
      exitZeroProvesSuccess: pipe === undefined && after.every((piece) => piece.joinedBy === "&&") &&
        (after.length > 0 || before.every(onlyMoves) || before.at(-1)?.joinedBy === "&&"),
      // With `2>&1`, Windows PowerShell takes any text on standard error for a failure.
      failureIsItsOwn: after.length === 0 && before.every(onlyMoves) && pipe === undefined && !line.includes("2>&1"),
      certainlyRuns,
    };
  });
  const foldersEntered = folders.slice(1).filter((_, order) => onlyMoves(pieces[order]!)).filter((folder) =>
    folder !== undefined
  );
  return { readable: true, commands, foldersEntered, writesFile: false };
}
