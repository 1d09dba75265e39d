// `bash deploy.sh`, `npx prisma` and `uv run alembic` are other ways to start deploy.sh, prisma and alembic.
import { fileNameOf, POSIX_SHELL } from "./command.ts";

interface Launcher {
  name: RegExp;
  /** The word that has to follow the name. */
  verb?: RegExp;
  /** Options whose value is the next word. */
  valued?: RegExp;
  /** Options with which no script or package is started. */
  startsNothing?: RegExp;
  /** Options that leave the program, its folder and what it does as they are. */
  harmless?: RegExp;
}

const LAUNCHERS: Launcher[] = [
  { name: POSIX_SHELL, valued: /^-[a-z]*o$/i, startsNothing: /^-[a-z]*[cn]/, harmless: /^-[exuv]+$/ },
  { name: /^(source|\.|doas|cross-env)$/ },
  {
    name: /^(pwsh|powershell)$/,
    valued: /^-(ex\w*|ep)$/i,
    startsNothing: /^-c(ommand)?$/i,
    harmless: /^-(ex\w*|ep|f(ile)?|no\w+)$/i,
  },
  { name: /^(python[\d.]*|py)$/, valued: /^-[WX]$/, startsNothing: /^-c$/, harmless: /^-([uB]*m?|3[\d.]*)$/ },
  {
    name: /^(node|tsx|ruby|perl|php)$/,
    valued: /^(-r|--require|--import)$/,
    startsNothing: /^(-[celp]|--check|--eval|--test|--run)$/,
    harmless: /^--(no-warnings|enable-source-maps|experimental-vm-modules|max-old-space-size=\d+)$/,
  },
  {
    name: /^(npx|pnpx|bunx|uvx)$/,
    valued: /^(-p|--package|--from|--with)$/,
    harmless: /^(-[yq]|--(yes|no|no-install|quiet|offline|bun|with))$/,
  },
  {
    name: /^(npm|pnpm|yarn|bun|bundle|composer|mise)$/,
    verb: /^(exec|dlx|x)$/,
    harmless: /^(-[ys]|--(yes|no|silent))$/,
  },
  {
    name: /^(uv|poetry|pipenv|pdm|hatch|rye|deno)$/,
    verb: /^run$/,
    valued: /^(-p|--(with|python|config|group|extra|directory|project|package|env-file))$/,
    harmless:
      /^(-[qm]|--(quiet|frozen|locked|no-sync|offline|active|dev|all-extras|all-groups|group|extra|with)(=.*)?)$/,
  },
];

/** What one launcher starts, and those of its options that may change what that does. */
export function behindLauncher(words: string[]): { words: string[]; oddities: string[] } | undefined {
  const [first = "", second = ""] = words;
  const launcher = LAUNCHERS.find(({ name, verb }) => name.test(fileNameOf(first)) && (verb?.test(second) ?? true));
  if (!launcher) return undefined;
  const oddities: string[] = [];
  let next = launcher.verb ? 2 : 1;
  for (let option = words[next]; option?.startsWith("-"); option = words[next]) {
    if (launcher.startsNothing?.test(option)) return undefined;
    const length = launcher.valued?.test(option) ? 2 : 1;
    if (option !== "--" && !launcher.harmless?.test(option)) oddities.push(words.slice(next, next + length).join(" "));
    next += length;
  }
  return next < words.length ? { words: words.slice(next), oddities } : undefined;
}

const MAX_LAUNCHERS = 4;

/** The words as they are, and then as each launcher passes them on. */
export function formsOf(words: string[]): string[][] {
  const forms = [words];
  for (let inner = behindLauncher(words); inner && forms.length <= MAX_LAUNCHERS; inner = behindLauncher(inner.words)) {
    forms.push(inner.words);
  }
  return forms;
}

/** A package may be started with its version, as in `npx vercel@latest`. */
export function programNameOf(word: string): string {
  return fileNameOf(word).replace(/(?<=.)@[\w.^~-]+$/, "");
}

/** The words that any spelling of a declared command holds. */
export function coreOf(declared: string[]): string[] {
  const [program = "", ...rest] = formsOf(declared).at(-1) as string[];
  return [programNameOf(program), ...rest];
}
