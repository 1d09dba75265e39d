import { join } from "node:path";
import { readInput } from "../config/inputs.ts";
import type { SetupRequest } from "../config/registration.ts";
import { DESCRIPTOR_FILE, RECEIPT_FILE, REGISTRATION_FILE } from "../config/installation.ts";
import { pointToRecord } from "../config/record_marks.ts";
import { readSecret, secretFiles } from "../config/secrets.ts";
import { checkState, prepareState } from "../config/state_directory.ts";
import { isoTime, unixSeconds } from "../platform/clock.ts";
import { sha256 } from "../platform/digest.ts";
import { statIfPresent } from "../platform/files.ts";
import { reportedRefusal } from "../platform/internal_errors.ts";
import { requirePrivateDirectory, writePrivateDirectory } from "../platform/private_files.ts";
import { type Launch, launchOf, programPath, withArguments } from "../platform/program.ts";
import { type Problem, Refusal, refuseProblems } from "../platform/refusal.ts";
import { prettyJson } from "../platform/text.ts";
import { type Release, verifyProgram } from "./verification.ts";

export interface SetupReceipt {
  schema_version: "packr.agent-mcp.setup-receipt.v1";
  registered_at: string;
  workspace_id: string;
  version: string;
  target: string;
  test_build: boolean;
  program_path: string;
  program_sha256: string;
  release_catalog_digest: string;
  registration_sha256: string;
  descriptor_sha256: string;
}

function requireAbsent(folder: string): void {
  if (statIfPresent(folder)) throw new Refusal("OUTPUT_DIRECTORY_NOT_FRESH", `${folder} exists`);
}

function requireFolder(path: string): void {
  if (!statIfPresent(path)?.isDirectory) {
    throw new Refusal("SETUP_REQUEST_INVALID", `${path} is not an existing folder`);
  }
}

/** Runs every check, so that the administrator hears of all problems at once. The first one gives the code. */
function checkRequest({ output_directory, registration }: SetupRequest, program: string): Release {
  const problems: Required<Problem>[] = [];
  const check = <Result>(path: string, run: () => Result): Result | undefined => {
    try {
      return run();
    } catch (error) {
      const { code, message } = reportedRefusal(error, "command register");
      problems.push({ path, code, message });
    }
  };
  const { catalog_path, expected_release_catalog_digest, workspace_root, workspace_id } = registration;
  const release = check(
    "registration.catalog_path",
    () => verifyProgram(catalog_path, expected_release_catalog_digest, program),
  );
  check("output_directory", () => requireAbsent(output_directory));
  check("registration.workspace_root", () => requirePrivateDirectory(workspace_root));
  check("registration.workspace_id", () => checkState(workspace_root, workspace_id));
  for (const [id, input] of Object.entries(registration.inputs)) {
    check(`registration.inputs.${id}`, () => readInput(workspace_root, input));
  }
  for (const [index, root] of registration.approved_gape_repositories.entries()) {
    check(`registration.approved_gape_repositories[${index}]`, () => requireFolder(root));
  }
  for (const path of secretFiles(registration.settings)) check("registration.settings", () => readSecret(path));
  if (problems[0]) throw refuseProblems(problems[0].code, problems);
  return release as Release;
}

/** Writes the registration, its descriptor and their receipt: all three or none. */
export function register(
  request: SetupRequest,
  program: string = programPath(),
  launch: Launch = launchOf(program, []),
): SetupReceipt {
  const { catalog, catalogDigest } = checkRequest(request, program);
  const { output_directory, registration } = request;

  const registrationText = prettyJson(registration);
  const registration_sha256 = sha256(registrationText);
  const registrationPath = join(output_directory, REGISTRATION_FILE);
  const serveArgs = ["serve", "--registration", registrationPath, "--registration-sha256", registration_sha256];
  const descriptorText = prettyJson({ ...withArguments(launch, serveArgs), env: {} });
  const receipt: SetupReceipt = {
    schema_version: "packr.agent-mcp.setup-receipt.v1",
    registered_at: isoTime(unixSeconds()),
    workspace_id: registration.workspace_id,
    version: catalog.version,
    target: catalog.target,
    test_build: catalog.test_build,
    program_path: program,
    program_sha256: catalog.executable.sha256,
    release_catalog_digest: catalogDigest,
    registration_sha256,
    descriptor_sha256: sha256(descriptorText),
  };
  writePrivateDirectory(output_directory, {
    [REGISTRATION_FILE]: registrationText,
    [DESCRIPTOR_FILE]: descriptorText,
    [RECEIPT_FILE]: prettyJson(receipt),
  });
  // The workspace takes its ID last, so that a request that fails leaves the name free.
  try {
    prepareState(registration.workspace_root, registration.workspace_id);
    const { workspace_root: root, settings = {} } = registration;
    pointToRecord({ root, settings, locationArgs: ["--registration", registrationPath] });
  } catch (error) {
    Deno.removeSync(output_directory, { recursive: true });
    throw error;
  }
  return receipt;
}
