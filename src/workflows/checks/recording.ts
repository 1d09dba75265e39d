// Puts a run on record, and tells its agent's stream what was observed.
import { randomUUID } from "node:crypto";
import type { Tree } from "../../adapters/tree/scan.ts";
import type { Policy } from "../../config/policy.ts";
import { checkKey, recordRun, type Runs, runsId } from "../../domain/checks/runs.ts";
import { type Grade, isGood } from "../../domain/governance/evidence.ts";
import type { Transaction } from "../../store/store.ts";
import { type Agent, recordEvidence } from "../agents/agent_stream.ts";
import { type LocalFiles, projectFiles } from "../projects/local_files.ts";
import { projectName } from "../projects/project.ts";
import type { Sighting } from "./observing.ts";
import { changedTests, contentsOf } from "./project_files.ts";
import { type LatestRun, latestRunName, MAX_LISTED_PATHS } from "./standing.ts";

/** A run that ended on files which are known. */
export interface SeenRun extends Sighting {
  tree: Tree;
  id: string;
  changed_tests: string[];
}

export function seenRun(
  workspace: string,
  sighting: Sighting & { tree: Tree },
  id: string,
  session?: LocalFiles,
): SeenRun {
  const { project, check, tree } = sighting;
  const changed_tests = changedTests(workspace, project.root, check, tree, session).slice(0, MAX_LISTED_PATHS);
  return { ...sighting, id, changed_tests };
}

export function recordSeenRun(tx: Transaction, run: SeenRun, by: string): Promise<{ runs: Runs; isNews: boolean }> {
  const { id, check, tree, judgement: { result, doubt }, changed_tests } = run;
  const project = projectName(run.project.root);
  const stream = runsId(checkKey(project, check), tree.digest(check.files).digest);
  return recordRun(tx, stream, { id, check: check.name, project, result, doubt, by, changed_tests });
}

/** Keeps the run's files on this machine, so that a check which goes stale can say what changed. */
export function rememberRun(workspace: string, { project: { root }, check, tree, outputs }: SeenRun): void {
  const latest: LatestRun = { contents: contentsOf(tree, check.files), outputs };
  projectFiles(workspace, root).write(latestRunName(checkKey(projectName(root), check)), latest);
}

/**
 * A stated confidence is set against the first result that follows it, and against the first failure. Failing tests on
 * the way to a fix are then one miss, and not one each.
 */
function gradeFor({ state }: Agent, passed: boolean): Grade {
  const { prediction, evidence: { confidence, grades }, halt } = state;
  const isSpent = grades.some((grade) =>
    grade.observed && grade.prediction === prediction && (passed || !isGood(grade))
  );
  const claim = isSpent || halt || prediction === undefined ? {} : { prediction, confidence };
  return { type: passed ? "test_passed" : "test_failed", observed: true, sampled: false, ...claim };
}

export async function tellAgent(
  tx: Transaction,
  agent: Agent,
  { check, judgement }: SeenRun,
  policy: Policy,
): Promise<Agent> {
  const outcome = {
    kind: "outcome" as const,
    outcome_id: randomUUID(),
    grade: gradeFor(agent, judgement.result === "passed"),
    reporter: "checks",
    detail: `The check "${check.name}" ${judgement.result}`,
  };
  return await recordEvidence(tx, agent, { ...outcome, at: await tx.now() }, policy);
}
