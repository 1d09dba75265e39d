// What has become of the files that a task was delivered with.
import type { Work } from "../../domain/missions/work_queries.ts";
import type { Store } from "../../store/store.ts";
import { ProjectFiles } from "../checks/project_files.ts";
import { folderOfProject } from "../projects/known_projects.ts";
import { findProject, isBroken, realFolder } from "../projects/project.ts";
import { makeReceipt, type Receipt } from "./making.ts";

export interface SinceDelivery {
  /** Undefined if that cannot be told on this machine. */
  hasChanged?: boolean;
  /** For the present files of each project that was found. */
  receipts: Receipt[];
}

interface Delivered {
  name: string;
  files_digest?: string;
  folder?: string;
}

/** Undefined if no check was recorded with the delivery. Format 3 has digests only in an acceptance by the checks. */
export async function sinceDelivery(
  store: Store,
  workspace: string,
  { state }: Work,
  accepted: Delivered[],
): Promise<SinceDelivery | undefined> {
  const recorded: Delivered[] = state.open_begin ? [] : state.last_attempt?.check_states ?? [];
  const checks = recorded.some(({ files_digest }) => files_digest) ? recorded : [...accepted];
  if (checks.length === 0) return undefined;
  const named = state.task?.project;
  const moved = named === undefined ? Deno.cwd() : await store.read((tx) => folderOfProject(tx, named));
  const [files, receipts, changes] = [new ProjectFiles(workspace), [] as Receipt[], [] as (boolean | undefined)[]];
  for (const [folder, delivered] of Map.groupBy(checks, ({ folder }) => folder)) {
    const project = await findProject(workspace, realFolder(folder) ?? moved);
    const tree = project && !isBroken(project) ? files.of(project).tree : undefined;
    if (!project || isBroken(project) || !tree) {
      changes.push(undefined);
      continue;
    }
    changes.push(delivered.some(({ name, files_digest }) => {
      const check = project.rules.checks.find((declared) => declared.name === name);
      return !check || tree.digest(check.files).digest !== files_digest;
    }));
    receipts.push(await makeReceipt(store, files, project));
  }
  return { hasChanged: changes.includes(true) || (changes.includes(undefined) ? undefined : false), receipts };
}
