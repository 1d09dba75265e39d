// `bash deploy.sh`, `npx prisma` and `uv run alembic` are other ways to start deploy.sh, prisma and alembic.
import { fileNameOf } from "./command.ts";

interface Launcher {
  name: RegExp;
  /** The word that has to follow the name. */
  verb?: RegExp;
  /** Options whose value is the next word. */
  valued?: RegExp;
  /** Options with which no script or package is started. */
  startsNothing?: RegExp;
}

const LAUNCHERS: Launcher[] = [
  { name: /^(ba|da|z)?sh$/, valued: /^-[a-z]*o$/i, startsNothing: /^-[a-z]*[cn]/ },
  { name: /^(source|\.|doas)$/ },
  { name: /^(pwsh|powershell)$/, valued: /^-(ex\w*|ep)$/i, startsNothing: /^-c(ommand)?$/i },
  { name: /^(python[\d.]*|py)$/, valued: /^-[WX]$/, startsNothing: /^-c$/ },
  {
    name: /^(node|tsx|ruby|perl|php)$/,
    valued: /^(-r|--require|--import)$/,
    startsNothing: /^(-[celp]|--check|--eval)$/,
  },
  { name: /^(npx|pnpx|bunx|uvx)$/, valued: /^(-p|--package|--from|--with)$/ },
  { name: /^(npm|pnpm|yarn|bundle)$/, verb: /^(exec|dlx)$/ },
  { name: /^(uv|poetry|pipenv|deno)$/, verb: /^run$/, valued: /^(--with|--python|--config)$/ },
];

function behindOne(words: string[]): string[] | undefined {
  const [first = "", second = ""] = words;
  const launcher = LAUNCHERS.find(({ name, verb }) => name.test(fileNameOf(first)) && (verb?.test(second) ?? true));
  if (!launcher) return undefined;
  let next = launcher.verb ? 2 : 1;
  for (let option = words[next]; option?.startsWith("-"); option = words[next]) {
    if (launcher.startsNothing?.test(option)) return undefined;
    next += launcher.valued?.test(option) ? 2 : 1;
  }
  return next < words.length ? words.slice(next) : undefined;
}

const MAX_LAUNCHERS = 4;

/** The words as they are, and then as each launcher passes them on. */
export function formsOf(words: string[]): string[][] {
  const forms = [words];
  for (let inner = behindOne(words); inner && forms.length <= MAX_LAUNCHERS; inner = behindOne(inner)) {
    forms.push(inner);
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
