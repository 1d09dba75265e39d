import { join } from "node:path";
import { readInput } from "../config/inputs.ts";
import { hasHadRecord, isElsewhere } from "../config/record_marks.ts";
import { readDescriptor } from "../config/installation.ts";
import { readSecret, secretFiles } from "../config/secrets.ts";
import { isInPostgres, loadSetup, type Location, type Setup } from "../config/setup.ts";
import { checkState, databasePathOf } from "../config/state_directory.ts";
import { statIfPresent } from "../platform/files.ts";
import { reportedRefusal } from "../platform/internal_errors.ts";
import { type ErrorBody, Refusal } from "../platform/refusal.ts";
import { proveWritable, readFormatVersion } from "../store/migrations.ts";
import { olderRecordCheck } from "../workflows/operations/latest_operation.ts";
import { openWorkspace, type Workspace } from "../workspace/workspace.ts";
import { hookHealth } from "./hosts/hook_health.ts";
import { rulesHere } from "./rules_here.ts";
import { type Release, verifySetup } from "./verification.ts";
import type { VerifiedWorkspace } from "./verified_workspace.ts";

export interface Check {
  name: string;
  ok: boolean;
  detail: string;
  error?: ErrorBody;
  /** What to do about something that is amiss, and yet no failure: a setup works without hooks. */
  advice?: string;
}

/** Talks to a server on this workspace, and says in one line what worked. Throws when something does not. */
export type ProtocolCheck = (workspace: VerifiedWorkspace) => Promise<string>;

class Checklist {
  readonly checks: Check[] = [];

  /** Records how a check went. Returns its result, or undefined when it failed. */
  async run<Result>(
    name: string,
    attempt: () => Result | Promise<Result>,
    describe: (result: Result) => string,
  ): Promise<Result | undefined> {
    try {
      const result = await attempt();
      this.checks.push({ name, ok: true, detail: describe(result) });
      return result;
    } catch (thrown) {
      const error = reportedRefusal(thrown, "command doctor").body();
      this.checks.push({ name, ok: false, detail: `${error.code}: ${error.message}`, error });
      return undefined;
    }
  }
}

function requirePresent(path: string, code: Refusal["code"]): void {
  if (!statIfPresent(path)) throw new Refusal(code, `${path} does not exist`);
}

async function loadExistingSetup(location: Location): Promise<Setup> {
  const setup = await loadSetup(location);
  requirePresent(setup.root, "WORKSPACE_NOT_FOUND");
  return setup;
}

function describeProgram({ release }: { release: Release | undefined }): string {
  if (!release) return "unverified: no catalog lies beside it";
  const { version, target, test_build } = release.catalog;
  return `${version} for ${target} matches its catalog${test_build ? "; a test build, not for production" : ""}`;
}

/** Checks each file and folder that a setup names. */
async function checkFiles(list: Checklist, setup: Setup): Promise<void> {
  const { installation, registrationPath, registration, root, settings } = setup;
  if (installation) {
    const { command } = installation.launch;
    await list.run("launch", () => requirePresent(command, "FILE_UNAVAILABLE"), () => `plugins start ${command}`);
  }
  if (registrationPath) {
    const findProgram = (): void => requirePresent(readDescriptor(registrationPath).command, "FILE_UNAVAILABLE");
    await list.run("descriptor", findProgram, () => "matches its receipt");
  }
  for (const [id, input] of Object.entries(registration?.inputs ?? {})) {
    await list.run(`input ${id}`, () => readInput(root, input), ({ length }) => `${length} bytes match their digest`);
  }
  for (const path of registration?.approved_gape_repositories ?? []) {
    await list.run("repository", () => requirePresent(path, "SOURCE_UNAVAILABLE"), () => path);
  }
  for (const path of secretFiles(settings)) {
    await list.run("secret", () => readSecret(path), () => `${path} is private`);
  }
}

/** Returns the store's format. */
async function tryStore({ store, setup }: Workspace): Promise<number> {
  await store.read(olderRecordCheck(setup));
  return await store.write(async ({ db }) => {
    await proveWritable(db);
    return await readFormatVersion(db);
  });
}

type TalkTo = (workspace: Workspace) => Promise<string>;

async function checkStore(list: Checklist, open: () => Workspace, talkTo: TalkTo): Promise<void> {
  const workspace = await list.run("state", open, () => "private");
  if (!workspace) return;
  await list.run("store", () => tryStore(workspace), (format) => `format ${format}, writable`);
  await list.run("protocol", () => talkTo(workspace), (summary) => summary);
  await workspace.store.close();
}

/** A folder without a record may have lost it, so a store is tried in a throwaway folder, and none is left. */
async function checkFolderWithoutRecord(list: Checklist, setup: Setup, talkTo: TalkTo): Promise<void> {
  const advice = "A server's first call begins one. If this folder had a record, use journal restore before that.";
  list.checks.push({ name: "record", ok: true, detail: "there is none yet", advice });
  const root = join(setup.root, `.packr-doctor-${crypto.randomUUID()}`);
  const open = (): Workspace => {
    checkState(setup.root, undefined);
    return openWorkspace({ ...setup, root });
  };
  try {
    await checkStore(list, open, talkTo);
  } finally {
    if (statIfPresent(root)) Deno.removeSync(root, { recursive: true });
  }
}

function checkRecord(list: Checklist, setup: Setup, talkTo: TalkTo): Promise<void> {
  if (setup.registration || hasHadRecord(setup)) return checkStore(list, () => openWorkspace(setup), talkTo);
  // Trying a database's settings must not mark the folder's record as having moved there.
  if (isInPostgres(setup)) return checkStore(list, () => openWorkspace(setup, "replace"), talkTo);
  const isUnused = !statIfPresent(databasePathOf(setup.root)) && !isElsewhere(setup);
  return isUnused
    ? checkFolderWithoutRecord(list, setup, talkTo)
    : checkStore(list, () => openWorkspace(setup), talkTo);
}

/** Goes on past a failure wherever the next check does not depend on it, so that one run shows every problem. */
export async function diagnose(
  location: Location,
  checkProtocol: ProtocolCheck,
  proveGate: () => Promise<string>,
): Promise<Check[]> {
  const list = new Checklist();
  const setup = await list.run("setup", () => loadExistingSetup(location), ({ root }) => root);
  if (!setup) return list.checks;
  const program = await list.run("program", () => ({ release: verifySetup(setup) }), describeProgram);
  await checkFiles(list, setup);
  for (const { host, summary, advice } of hookHealth(setup)) {
    list.checks.push({ name: `hooks ${host}`, ok: true, detail: summary, advice });
  }
  for (const line of await rulesHere(Deno.cwd())) list.checks.push({ ...line, ok: true });

  // A program that is not the reviewed one leaves the workspace alone.
  if (!program) return list.checks;
  await list.run("gate", proveGate, (summary) => summary);
  await checkRecord(list, setup, (workspace) => checkProtocol({ ...workspace, release: program.release }));
  return list.checks;
}
