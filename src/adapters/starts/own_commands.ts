// A script that is one command does just what that command does when it is typed. Of a longer script no one command
// can be said to: `firebase use staging && firebase deploy` and its twin for production end alike.
import { posixWord } from "../../platform/shell.ts";
import { Unreadable } from "../shell/command.ts";
import { behindLauncher } from "../shell/launchers.ts";
import { readShellLine } from "../shell/line.ts";
import { startedBy } from "../shell/started.ts";
import { type Start, startsOf } from "./starts.ts";

const DOES_NO_WORK = /^(cd|echo|printf|set|export|true|:)$/;

/** `pnpm wrangler deploy` looks like a call of a script, and starts a program if there is no such script. */
export function runsScript({ script, body }: Start): boolean {
  return script !== undefined && (!script.mayBeProgram || body?.line !== undefined);
}

/** A launcher's options, such as `--env-file`, may choose what the command acts on, so such a launcher stays. */
function withoutLaunchers(start: Start): Start {
  const [inner] = start.inner;
  if (!inner || inner.script || !(start.script || behindLauncher(start.words))) return start;
  const own = start.words.slice(0, -inner.words.length);
  return own.some((word) => /^-(?!y$|-yes$)/.test(word)) ? start : withoutLaunchers(inner);
}

/** The one command of a script, unless its words do not say all that it does, as when it is fed its input. */
export function ownCommandOf({ body, inner }: Start): Start | undefined {
  const [only, ...others] = inner.filter(({ words }) => !DOES_NO_WORK.test(words[0] ?? ""));
  if (!only?.words.length || others.length > 0 || !body?.line || /[<|]/.test(body.line)) return undefined;
  const isPlain = !runsScript(only) && !only.inLoop && !only.followsWriter && only.wrappers.length === 0;
  return isPlain ? withoutLaunchers(only) : undefined;
}

/** The named scripts that a command would call in this folder, without those that they call in turn. */
export function scriptsCalledBy(words: string[], folder: string): Start[] {
  const outermost = (start: Start): Start[] => start.script ? [start] : start.inner.flatMap(outermost);
  const line = words.map(posixWord).join(" ");
  const started = startedBy(line, "bash", readShellLine(line, { folder, dialect: "bash" }));
  try {
    return typeof started === "string" ? [] : startsOf(started, undefined, folder).flatMap(outermost);
  } catch (error) {
    if (error instanceof Unreadable) return [];
    throw error;
  }
}
