// The projects that bear on one hook event, and what a person has to be told of their rules.
import { join } from "node:path";
import { RULES_FILE } from "../../config/rules.ts";
import { clip } from "../../platform/text.ts";
import { type LocalFiles, nameFor } from "./local_files.ts";
import { type BrokenProject, changedRules, findProject, isBroken, pinnedProjects, type Project } from "./project.ts";

const MAX_FAULT_CHARS = 600;

export interface SessionProjects {
  projects: Project[];
  broken: BrokenProject[];
}

/** The first of each root is kept. */
function distinctProjects(found: (Project | BrokenProject | undefined)[]): SessionProjects {
  const all = found.flatMap((one, index) =>
    one && found.findIndex((other) => other?.root === one.root) === index ? one : []
  );
  return { projects: all.flatMap((one) => isBroken(one) ? [] : one), broken: all.filter(isBroken) };
}

/** Those that the folders lie in, and all that the session has been in before. */
export async function projectsAround(session: LocalFiles, folders: (string | undefined)[]): Promise<SessionProjects> {
  const here = await Array.fromAsync(new Set(folders), (folder) => findProject(session.workspace, folder, session));
  return distinctProjects([...here, ...pinnedProjects(session)]);
}

/** By their files alone, for when the workspace cannot be used. */
export async function projectsWithoutWorkspace(folders: (string | undefined)[]): Promise<SessionProjects> {
  return distinctProjects(await Array.fromAsync(folders, (folder) => findProject(undefined, folder)));
}

export function faultNotice({ fault }: BrokenProject): string {
  const text = clip(fault.message.replace(/\s+/g, " "), MAX_FAULT_CHARS);
  return `packr: RULES_INVALID: ${text}. No check is observed until it is corrected.`;
}

/**
 * A broken file is reported at each `occasion`. A changed one is reported once for each, and not again until it changes
 * again.
 */
export function rulesNotices(session: LocalFiles, { projects, broken }: SessionProjects, occasion: string): string[] {
  const isFirstTime = (...what: string[]): boolean => session.writeOnce(`${nameFor(occasion, ...what)}.told`, null);
  const changed = projects.filter((project) => {
    const present = changedRules(project);
    return present !== undefined && isFirstTime(project.root, present);
  });
  // A notice after every call would drown the session.
  const faulty = broken.filter(({ root, fault }) => occasion !== "call" || isFirstTime(root, fault.message));
  return [
    ...faulty.map(faultNotice),
    ...changed.map(({ root }) =>
      `packr: ${
        join(root, RULES_FILE)
      } has changed. This session keeps the rules that it first saw; a new one takes the new rules.`
    ),
  ];
}
