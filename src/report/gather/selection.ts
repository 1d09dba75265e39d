// Which part of the record a report is asked for.
import { basename, isAbsolute } from "node:path";
import { isInside } from "../../platform/paths.ts";

export interface Selection {
  /** Unix seconds. */
  since?: number;
  until?: number;
  missions?: string[];
  /** A repository's root, or a label. */
  project?: string;
  /** What else its things may be stored under, as after a move. */
  projectNames?: string[];
}

/** Whether it asks for certain work, and so only for the agents, notes and so on that belong with that work. */
export function isForSomeWork({ missions, project }: Selection): boolean {
  return missions !== undefined || project !== undefined;
}

/** A span with no times, as on a mission's own clock, cannot be ruled out. */
export function overlaps({ since = -Infinity, until = Infinity }: Selection, first?: number, last = first): boolean {
  return (last ?? Infinity) >= since && (first ?? -Infinity) <= until;
}

/** A label stands for the folder of that name, and a repository for each project inside it. */
export function isInProject({ project: wanted, projectNames }: Selection, project: string | undefined): boolean {
  if (wanted === undefined || project === undefined) return false;
  if (projectNames?.some((name) => isAbsolute(name) && (name === project || isInside(name, project)))) return true;
  if (isAbsolute(wanted) && isAbsolute(project)) return wanted === project || isInside(wanted, project);
  return wanted === project || basename(wanted) === project || basename(project) === wanted;
}
