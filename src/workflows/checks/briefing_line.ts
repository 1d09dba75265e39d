import type { Project } from "../../config/rules.ts";
import { clipBytes } from "../../platform/text.ts";
import type { Transaction } from "../../store/store.ts";
import { type BrokenProject, faultNotice, isBroken } from "../projects/project.ts";
import type { SessionFile } from "../sessions/session_file.ts";
import type { ProjectFiles } from "./project_files.ts";
import { scanned, type ScannedProject, statusesOf } from "./statuses.ts";

const MAX_LINE_BYTES = 450;

export type ChecksToBrief = ScannedProject | BrokenProject | undefined;

/** It reads the project's files, so call it outside a transaction. */
export function checksToBrief(
  files: ProjectFiles,
  project: Project | BrokenProject | undefined,
  session?: SessionFile,
): ChecksToBrief {
  if (!project || isBroken(project)) return project;
  return project.rules.checks.length > 0 ? scanned(files, project, session) : undefined;
}

export async function checksLine(tx: Transaction, checks: ChecksToBrief): Promise<string | undefined> {
  if (!checks) return undefined;
  if ("fault" in checks) return clipBytes(faultNotice(checks), MAX_LINE_BYTES);
  const each = (await statusesOf(tx, checks)).map(({ name, state, command }) =>
    `${name} (${state}): ${JSON.stringify(command)}`
  );
  const opening = checks.project.rules.inferred
    ? "Before you say that the tests pass, run them"
    : "After changing files, run this project's checks, from its root";
  return clipBytes(`${opening}: ${each.join("; ")}.`, MAX_LINE_BYTES);
}
