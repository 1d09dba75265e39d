import { basename, isAbsolute } from "node:path";
import type { Place } from "../../domain/agents/profile.ts";
import { MAX_PROJECT_CHARS } from "../../domain/missions/limits.ts";
import { statIfPresent } from "../../platform/files.ts";
import { repositoryRootOf } from "../../platform/repository.ts";

/** Undefined if the folder is not there, as for a host in a container whose paths are not ours. */
export function placeOf(path: string | undefined, session?: string): Place | undefined {
  if (!path || !isAbsolute(path) || !statIfPresent(path)?.isDirectory) return undefined;
  const folder = Deno.realPathSync(path);
  const project = repositoryRootOf(folder);
  return project.length > MAX_PROJECT_CHARS ? undefined : { project, folder, session };
}

/** A folder stands for its repository. Any other text is a label. */
export function projectNamed(text: string): string {
  return placeOf(text)?.project ?? text;
}

/** The names that a project's tasks may have been given: a label matches the folder of that name. */
export function namesOfProject(project: string | undefined): string[] | undefined {
  return project === undefined ? undefined : [project, basename(project)];
}
