// Notes as they are seen from within one project.
import { pageOfNotes, searchResults } from "../../domain/knowledge/reading.ts";
import type { Filters } from "../../domain/knowledge/search.ts";
import type { Transaction } from "../../store/store.ts";
import { namesOfProject } from "../projects/known_projects.ts";

/** The project's own notes come first, and those of other projects are marked. */
export async function searchFrom(
  tx: Transaction,
  project: string | undefined,
  text: string,
  filters: Filters,
  limit?: number,
): ReturnType<typeof searchResults> {
  return await searchResults(tx, text, filters, limit, await namesOfProject(tx, project));
}

/** One page of the project's notes and those of no project, newest first. With no project, of all notes. */
export async function pageOfProject(
  tx: Transaction,
  project: string | undefined,
  filters: Filters,
  cursor: string | undefined,
): ReturnType<typeof pageOfNotes> {
  return await pageOfNotes(tx, { ...filters, projects: await namesOfProject(tx, project) }, cursor);
}
