// Tells the agent at once when it has weakened a test. Its person is told at the stop.
import { relative, sep } from "node:path";
import type { Weakening } from "../config/rules.ts";
import { nameFor } from "../config/state_directory.ts";
import { isInside } from "../platform/paths.ts";
import { weakenedIn } from "../workflows/checks/weakening.ts";
import { weakeningsInWords } from "../workflows/checks/wording.ts";
import type { EventContext } from "./context.ts";

/** Undefined if the agent has been told of them all. */
export function tellOfWeakening(context: EventContext, root: string, weakened: Weakening[]): string | undefined {
  const news = weakened.filter(({ file, what }) => context.isFirstTime(nameFor("agent", root, file, what)));
  if (news.length === 0) return undefined;
  return `packr: this can turn a failure into a pass: ${weakeningsInWords(news)}. ` +
    "Undo it, or say why it is right. Your person will be told.";
}

/** `paths` are absolute, and may just have been written. No project is scanned. */
export function weakeningByEdits(context: EventContext, paths: string[]): (string | undefined)[] {
  const { session, setup } = context;
  return Object.values(session.state.projects).map(({ project, baseline }) => {
    const inside = paths.filter((path) => isInside(project.root, path))
      .map((path) => relative(project.root, path).replaceAll(sep, "/"));
    if (!baseline || inside.length === 0 || project.rules.on_stop === "off") return undefined;
    return tellOfWeakening(context, project.root, weakenedIn(setup.root, project, baseline, inside));
  });
}
