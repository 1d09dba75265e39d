// Programs that run the command among their own words, beyond those that the reader of lines sees through, and programs
// that only name one.
import { fileNameOf } from "./command.ts";

/** These take the name of a program without running it. */
export const MENTIONS = new RegExp(
  "^(echo|printf|git|gh|hg|jj|svn|e?grep|rg|man|which|where|type|command|hash|ls|cat|bat|head|tail|less|wc|find|file|" +
    "stat|rm|cp|mv|ln|touch|mkdir|chmod|chown|sed|awk|shellcheck|shfmt|p?kill(all)?|pgrep|ps|test|cd|diff|code|vim?|" +
    "nano|tar|rsync|scp|realpath|readlink|dirname|basename|(sha\\d+|md5)sum|du|dos2unix|nl|od|xxd|zip|prettier|eslint|set)$",
);

/** They change only how a program's output looks, or where it keeps its caches. */
export const HARMLESS_VARIABLE =
  /^(CI|(NO|FORCE)_COLOR|CLICOLOR(_FORCE)?|PY_COLORS|TERM|COLUMNS|CARGO_TERM_\w+|RUST_(BACKTRACE|LOG)|PYTHON(UNBUFFERED|DONTWRITEBYTECODE)|NODE_NO_WARNINGS|GO(MOD)?CACHE|UV_CACHE_DIR|DOTNET_NOLOGO)$/;

interface Wrapper {
  /** Its name, and any word that has to follow that. */
  name: RegExp;
  /** Options whose value is the next word. */
  valued?: RegExp;
  /** How many words stand between its options and the command. */
  operands?: number;
  /** It may run the command more than once. */
  repeats?: true;
}

const WRAPPERS: Wrapper[] = [
  { name: /^(flock|lockf)$/, valued: /^(-[wEt]|--(wait|timeout|conflict-exit-code))$/, operands: 1 },
  { name: /^(taskset|chrt|chroot|sg|gosu|su-exec|direnv exec|nvm exec)$/, operands: 1 },
  { name: /^(chronic|unbuffer|winpty|corepack|run-one|pkexec|torsocks|proxychains4?|(asdf|rbenv|pyenv) exec)$/ },
  { name: /^(ionice|caffeinate|xvfb-run|[sl]trace|runuser|sshpass)$/, valued: /^-[cnoestupw]$/ },
  { name: /^(systemd-(run|inhibit)|(volta|devbox|pixi) run|fnm exec)$/, valued: /^(-[pue]|--(node|using|unit))$/ },
  { name: /^(conda|mamba|micromamba) run$/, valued: /^(-[np]|--(name|prefix))$/ },
  { name: /^(dotenv( run)?|env-cmd)$/, valued: /^(-[cefv]|--file)$/ },
  { name: /^(watch|retry|entr|parallel)$/, valued: /^-[ntdj]$/, repeats: true },
];

/** These run a line that is the value of one of their options. */
const TAKES_LINE = /^(su|runuser|script|nix-shell)$/;

export interface Wrapped {
  words: string[];
  /** Its exit code is the command's. */
  keepsCode: boolean;
  repeats?: true;
}

/** `vouched` are a project's wrappers, each as its leading words. */
export function behindVouchedWrapper(words: string[], vouched: string[][]): string[] | undefined {
  const program = fileNameOf(words[0] ?? "");
  const lengths = vouched.filter(([first = "", ...rest]) =>
    fileNameOf(first) === program && rest.every((word, place) => word === words[place + 1])
  ).map(({ length }) => length);
  const length = Math.max(0, ...lengths);
  return length > 0 ? words.slice(length + Number(words[length] === "--")) : undefined;
}

function behindKnown([first = "", ...rest]: string[]): Wrapped | undefined {
  const program = fileNameOf(first);
  const withVerb = WRAPPERS.find(({ name }) => name.test(`${program} ${rest[0]}`));
  const wrapper = withVerb ?? WRAPPERS.find(({ name }) => name.test(program));
  if (!wrapper) return undefined;
  let place = withVerb ? 1 : 0;
  for (let operands = wrapper.operands ?? 0; place < rest.length; place++) {
    const word = rest[place] as string;
    if (operands === 0 && wrapper.operands && /^(-c|--command)$/.test(word)) {
      return { words: ["sh", "-c", ...rest.slice(place + 1)], keepsCode: true };
    }
    if (word.startsWith("-")) place += Number(wrapper.valued?.test(word) === true && rest[place + 1] !== "--");
    else if (operands-- === 0) break;
  }
  return { words: rest.slice(place), keepsCode: !wrapper.repeats, repeats: wrapper.repeats };
}

/** Git runs these once for each commit or submodule. */
function behindGit(words: string[]): string[] | undefined {
  const after = (first: string, second: string): string[] | undefined =>
    words.includes(first) && words.includes(second)
      ? withoutOptions(words.slice(words.indexOf(second) + 1))
      : undefined;
  const lines = words.flatMap((word, place) =>
    /^(-[a-z]*x|--exec)$/.test(words[place - 1] ?? "") ? word : /^(?:-x|--exec=)(.+)/s.exec(word)?.[1] ?? []
  );
  const line = words.includes("rebase") ? lines.join("\n") : after("submodule", "foreach")?.join(" ");
  return line ? ["sh", "-c", line] : after("bisect", "run");
}

/** `env -S` splits a text into words much as a shell does. */
function behindSplitting(words: string[]): string[] | undefined {
  const line = /^\S+ (?:-[a-z]*S ?|--split-string[= ])(.+)/s.exec(words.join(" "))?.[1];
  return line === undefined ? undefined : ["sh", "-c", line];
}

/** The command that these words may run behind a wrapper: a known one, a vouched one, or any with a `--`. */
export function behindAnyWrapper(words: string[], vouched: string[][]): Wrapped | undefined {
  const program = fileNameOf(words[0] ?? "");
  const ofVouched = behindVouchedWrapper(words, vouched);
  if (ofVouched && !ofVouched[0]?.startsWith("-")) return { words: ofVouched, keepsCode: true };
  const exec = program === "find" ? words.findIndex((word) => /^-(exec|ok)(dir)?$/.test(word)) : -1;
  if (exec > 0) return { words: words.slice(exec + 1), keepsCode: false, repeats: true };
  const inner = program === "git" ? behindGit(words) : program === "env" ? behindSplitting(words) : undefined;
  if (inner) return { words: inner, keepsCode: false, repeats: program === "git" || undefined };
  const line = TAKES_LINE.test(program) ? words.findIndex((word) => /^(-[a-z]*c|--(command|run))$/.test(word)) : -1;
  if (line > 0) return { words: ["sh", "-c", words[line + 1] ?? ""], keepsCode: false };
  const [known, dashes] = [behindKnown(words), words.indexOf("--")];
  if (known) return known;
  if (dashes < 1) return ofVouched && { words: withoutOptions(ofVouched), keepsCode: true };
  const after = words.slice(dashes + 1);
  // No shell would find a script by its bare name, so that is a file.
  const isFile = /^[^\\/]*\.(?!exe$|cmd$)\w+$/i.test(after[0] ?? "");
  return MENTIONS.test(program) || isFile ? undefined : { words: after, keepsCode: ofVouched !== undefined };
}

function withoutOptions(words: string[]): string[] {
  return words.slice(Math.max(0, words.findIndex((word) => !word.startsWith("-"))));
}
