// Which files a shell line changed, as far as its words show. The hooks compare the files themselves, and need none of this.
import { homedir } from "node:os";
import { basename, resolve } from "node:path";
import type { ReadableLine, ShellCommand } from "../../adapters/shell/command.ts";
import { effectOfLine, mayWriteFiles, plainlyEdits } from "../../adapters/shell/read_only.ts";

export interface Edits {
  /** Absolute. */
  paths: string[];
  /** The folders in which it may have changed files that it does not name. */
  doubted: string[];
}

const REWRITES = /(^| )(--(write|fix)|fmt|format|gofmt|black)( |$)/;
const SCRIPT_WRITES = /\bwrite(_text|(Text)?File(Sync)?)?\(/;
const HERE_DOCUMENT = /(<<-?\s*["']?(\w+)["']?[^\n]*\n).*?^\s*\2$/gms;
/** A quoted text is matched whole, so that a `>` inside it is passed over. */
const REDIRECTION = /"[^"]*"|'[^']*'|>\s*(?:"([^"]+)"|'([^']+)'|([^\s"';&|<>)]+))/g;

/** Undefined if the command's words do not name what it changes. */
function operandsChanged([program = "", ...args]: string[]): string[] | undefined {
  const operands = args.filter((word) => word !== "" && !word.startsWith("-"));
  if (program === "cp" || program === "mv") {
    const [sources, target = ""] = [operands.slice(0, -1), operands.at(-1)];
    const isFolder = sources.length > 1 || /(^|\/)\.{0,2}$/.test(target);
    const made = isFolder ? sources.map((source) => `${target}/${basename(source)}`) : [target];
    return program === "mv" ? [...sources, ...made] : made;
  }
  if (program === "sed" || program === "perl") {
    const files = operands.filter((word) => !/^-\w*e$/.test(args[args.indexOf(word) - 1] ?? ""));
    return files.length < operands.length ? files : files.slice(1);
  }
  return ["rm", "tee"].includes(program) ? operands : undefined;
}

/** A transcript may be from another machine, whose home folder shows in its paths. */
function homeAround(folder: string): string {
  return /^(\w:)?[\\/](home|Users)[\\/][^\\/]+/.exec(folder)?.[0] ?? homedir();
}

export function editsOfLine(read: ReadableLine, text: string, start: string): Edits {
  const edits: Edits = { paths: [], doubted: [] };
  const note = (targets: string[] | undefined, { folder }: Pick<ShellCommand, "folder">): void => {
    for (const written of targets?.length ? targets : ["$"]) {
      const target = written.replace(/^(~|\$HOME|\$\{HOME\})(?=\/|$)/, () => homeAround(start));
      if (/^\$\{?TMPDIR\b/.test(target)) continue;
      if (/[$`]/.test(target) || folder === undefined) edits.doubted.push(folder ?? start);
      else edits.paths.push(resolve(folder, target));
    }
  };
  for (const command of read.commands.filter(mayWriteFiles)) {
    const words = command.words.map(({ text }) => text);
    const [line, [program = ""]] = [words.join(" "), words];
    const isNewBranch = /^git (switch|checkout) -[bcB] \S+$/.test(line);
    const isRewrite = (REWRITES.test(line) && !/--check|^git /.test(line)) || program === "apply_patch" ||
      (/^(python[\d.]*|node|deno|ruby)$/.test(program) && SCRIPT_WRITES.test(text));
    if (plainlyEdits(words, false) && !isNewBranch) note(operandsChanged(words), command);
    else if (isRewrite || (program === "gh" && effectOfLine(read) === "moves")) note(undefined, command);
  }
  if (read.writesFile) {
    const redirections = text.replace(HERE_DOCUMENT, "$1").matchAll(REDIRECTION);
    const targets = [...redirections].flatMap(([, double, single, bare]) => double ?? single ?? bare ?? []);
    note(targets, read.commands.find(({ writesFile }) => writesFile) ?? { folder: start });
  }
  return edits;
}
