import { readInput } from "../config/inputs.ts";
import { readDescriptor } from "../config/registration_file.ts";
import { readSecret, secretFiles } from "../config/secrets.ts";
import { loadSetup, type Location, type Setup } from "../config/setup.ts";
import { statIfPresent } from "../platform/files.ts";
import { reportedRefusal } from "../platform/internal_errors.ts";
import { type ErrorBody, Refusal } from "../platform/refusal.ts";
import { proveWritable, readFormatVersion } from "../store/migrations.ts";
import type { Store } from "../store/store.ts";
import { openWorkspace } from "../workspace/workspace.ts";
import { hookHealth } from "./hosts/hook_health.ts";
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
function tryWriting(store: Store): Promise<number> {
  return store.write(async ({ db }) => {
    await proveWritable(db);
    return await readFormatVersion(db);
  });
}

/** Goes on past a failure wherever the next check does not depend on it, so that one run shows every problem. */
export async function diagnose(location: Location, checkProtocol: ProtocolCheck): Promise<Check[]> {
  const list = new Checklist();
  const setup = await list.run("setup", () => loadExistingSetup(location), ({ root }) => root);
  if (!setup) return list.checks;
  const program = await list.run("program", () => ({ release: verifySetup(setup) }), describeProgram);
  await checkFiles(list, setup);
  for (const { host, summary, advice } of hookHealth(setup)) {
    list.checks.push({ name: `hooks ${host}`, ok: true, detail: summary, advice });
  }

  // A program that is not the reviewed one leaves the workspace alone.
  if (!program) return list.checks;
  const workspace = await list.run("state", () => openWorkspace(setup), () => "private");
  if (!workspace) return list.checks;
  await list.run("store", () => tryWriting(workspace.store), (format) => `format ${format}, writable`);
  await list.run("protocol", () => checkProtocol({ ...workspace, release: program.release }), (summary) => summary);
  await workspace.store.close();
  return list.checks;
}
