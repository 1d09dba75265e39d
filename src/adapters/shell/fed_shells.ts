// `cat deploy.sh | bash` and `echo ./deploy.sh | sh` are other ways to start deploy.sh. This spells them the usual way.
import { fileNameOf, POSIX_SHELL, type ShellInput } from "./command.ts";

/** A command of a pipe, with its words as the shell would pass them. */
export interface Piped {
  words: string[];
  input?: ShellInput;
}

const FILE_IN_SUBSTITUTION = /^[$<]\((?:cat +|< *)["']?([^\s"'()|;&]+)["']?\)$/;
const STANDARD_INPUT = /^(-|\/dev\/stdin)$/;

function outputOf({ words: [first = "", ...args], input }: Piped): ShellInput | undefined {
  const program = fileNameOf(first);
  const lines = (text: string): ShellInput => ({ text: text.replaceAll("\\n", "\n") });
  if (program === "echo") return lines(args.join(" ").replace(/^(-[neE]+ )+/, ""));
  if (program === "printf") {
    const [format = "", ...values] = args;
    const isOneEach = format.split("%").length === 2;
    const filled = (given: string[]): string => format.replace(/%[sb]/g, () => given.shift() ?? "");
    return lines(isOneEach ? values.map((value) => filled([value])).join("") : filled(values));
  }
  if (!/^(cat|sed|tr|envsubst)$/.test(program)) return undefined;
  const operands = args.filter((word) => !word.startsWith("-"));
  const file = program === "cat" ? operands.at(-1) : program === "sed" ? operands.slice(1).at(-1) : undefined;
  return file ? { file } : input;
}

/** For `eval "$(cat FILE)"`, `bash -c "$(cat FILE)"`, `bash <(cat FILE)` and `source <(cat FILE)`. */
function withSubstitutedFile([first = "", ...rest]: string[]): string[] | undefined {
  const place = rest.findIndex((word) => !word.startsWith("-"));
  const [substitution = "", file] = FILE_IN_SUBSTITUTION.exec(rest[place] ?? "") ?? [];
  if (!file) return undefined;
  const [options, args] = [rest.slice(0, place), rest.slice(place + 1)];
  if (first === "eval") return ["sh", file, ...args];
  if (!POSIX_SHELL.test(fileNameOf(first)) && first !== "source" && first !== ".") return undefined;
  if (substitution.startsWith("<")) return [first, ...options, file, ...args];
  // After a line that is given by -c, the first word is only the shell's own name.
  return /^-[^n-]*c$/.test(options.at(-1) ?? "") ? [first, file, ...args.slice(1)] : undefined;
}

/** The command's words, with any script that a shell is fed named among them. `earlier` is its pipe, up to itself. */
export function withFedScript({ words, input }: Piped, earlier: () => Piped[]): string[] {
  const [shell = "", ...rest] = words;
  const substituted = withSubstitutedFile(words);
  if (substituted || !POSIX_SHELL.test(fileNameOf(shell))) return substituted ?? words;
  const isOption = (word: string, place: number): boolean =>
    /^[-+](?!-?$)/.test(word) || /^[-+][a-z]*o$/i.test(rest[place - 1] ?? "");
  const count = [...rest, ""].findIndex((word, place) => word === "" || !isOption(word, place));
  const has = (letter: string): boolean =>
    rest.slice(0, count).some((option) => /^-[a-z]+$/i.test(option) && option.includes(letter));
  const operands = rest.slice(count + Number(rest[count] === "--"));
  const namesInput = STANDARD_INPUT.test(operands[0] ?? "");
  if (has("c") || has("n") || (operands.length > 0 && !has("s") && !namesInput)) return words;
  const script = input ?? earlier().map(outputOf).findLast(Boolean);
  if (!script) return words;
  return "file" in script ? [shell, script.file, ...operands.slice(Number(namesInput))] : [shell, "-c", script.text];
}
