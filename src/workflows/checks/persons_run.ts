// A run that a person or CI made outside a host. It is tied to the files as they are now, on their word.
import type { Check, Project } from "../../config/rules.ts";
import { recordRun, runsId } from "../../domain/checks/runs.ts";
import { Deadline } from "../../platform/clock.ts";
import { Refusal } from "../../platform/refusal.ts";
import { projectName } from "../projects/project.ts";
import { recordWaiting, type WorkspaceInUse } from "../sessions/recording.ts";
import { keyOfCheck, rememberRun } from "./latest_run.ts";
import { ProjectFiles } from "./project_files.ts";
import { type CheckStatus, scanned, statusesOf } from "./statuses.ts";

const WAIT_MS = 15_000;

export async function recordPersonsRun(
  workspace: WorkspaceInUse,
  project: Project,
  check: Check,
  result: "passed" | "failed",
): Promise<CheckStatus[]> {
  const { store, setup } = workspace;
  await recordWaiting(workspace, new Deadline(WAIT_MS));
  const subject = scanned(new ProjectFiles(setup.root), project);
  const { tree, cause } = subject.scan;
  if (!tree) throw new Refusal("SOURCE_UNAVAILABLE", `Nothing was recorded: ${cause}`);
  const id = crypto.randomUUID();
  const outside = subject.files.outside(project, check)?.tree?.digest().digest;
  const run = {
    id,
    check: check.name,
    project: projectName(project.root),
    result,
    outside,
    by: "person",
    changed_tests: [],
  };
  await store.write((tx) => recordRun(tx, runsId(keyOfCheck(project, check), tree.digest(check.files).digest), run));
  rememberRun(setup.root, project, check, { id, tree, result });
  return await store.read((tx) => statusesOf(tx, subject, [check]));
}
