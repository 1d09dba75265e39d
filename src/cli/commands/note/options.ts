import { resolve } from "node:path";
import { STATUSES } from "../../../domain/knowledge/events.ts";
import { MAX_TAG_CHARS, MAX_TAGS } from "../../../domain/knowledge/limits.ts";
import { placeOf } from "../../../workflows/projects/known_projects.ts";
import { UsageError } from "../../command.ts";
import { statement } from "../../statement.ts";

export const PROJECT_OPTION = {
  project: { value: "DIR", help: "A folder of the project; by default the working folder" },
} as const;

export const FILTER_OPTIONS = {
  status: { value: "STATUS", choices: STATUSES, help: "Only those with this status; by default all but archived" },
  tag: { value: "TAG", multiple: true, help: "Only those with this tag; if repeated, with any" },
} as const;

export function projectIn(folder = "."): string {
  const project = placeOf(resolve(folder))?.project;
  if (project !== undefined) return project;
  throw new UsageError(`--project ${JSON.stringify(folder)} is no folder here. Give one that is`);
}

export function tagsIn(tags: string[] = []): string[] {
  if (tags.length > MAX_TAGS) throw new UsageError(`--tag takes at most ${MAX_TAGS} tags`);
  return tags.map((tag) => statement("--tag", tag, MAX_TAG_CHARS));
}
