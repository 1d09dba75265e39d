import { statIfPresent } from "../platform/files.ts";
import { asRefusal, type ErrorBody, Refusal } from "../platform/refusal.ts";
import { readInput } from "../config/inputs.ts";
import { readDescriptor } from "../config/registration_file.ts";
import { readSecret, secretFiles } from "../config/secrets.ts";
import { loadSetup, type Location, type Setup } from "../config/setup.ts";
import { verifySetup } from "./verification.ts";
import { proveWritable, readFormatVersion } from "../store/migrations.ts";
import { connectToSelf } from "../mcp/self_connection.ts";
import { createToolbox, type VerifiedWorkspace } from "../toolsets/toolbox.ts";
import { openWorkspace } from "../workspace/workspace.ts";

export interface Check {
  name: string;
  ok: boolean;
  detail: string;
  error?: ErrorBody;
}

function requirePresent(path: string, code: Refusal["code"]): void {
  if (!statIfPresent(path)) throw new Refusal(code, `${path} does not exist`);
}

async function converse(workspace: VerifiedWorkspace): Promise<string> {
  const ask = await connectToSelf(createToolbox(workspace));
  const { tools } = await ask("tools/list") as { tools: { name: string }[] };
  // The first of these that the enabled groups offer.
  const name = ["vibepackr.setup.status", "missions", "identity"].find((one) =>
    tools.some((tool) => tool.name === one)
  );
  const { isError, content } = await ask("tools/call", { name }) as { isError: boolean; content: [{ text: string }] };
  if (!isError) return `handshake, ${tools.length} tools listed, ${name} answered`;
  const { code, message } = (JSON.parse(content[0].text) as { error: ErrorBody }).error;
  throw new Refusal(code, message);
}

/** Goes on past a failure wherever the next check does not depend on it, so that one run shows every problem. */
export async function diagnose(location: Location): Promise<Check[]> {
  const checks: Check[] = [];
  async function check<Result>(
    name: string,
    run: () => Result | Promise<Result>,
    describe: (result: Result) => string,
  ): Promise<Result | undefined> {
    try {
      const result = await run();
      checks.push({ name, ok: true, detail: describe(result) });
      return result;
    } catch (thrown) {
      const error = asRefusal(thrown).body();
      checks.push({ name, ok: false, detail: `${error.code}: ${error.message}`, error });
    }
  }

  const existing = (setup: Setup): Setup => (requirePresent(setup.root, "WORKSPACE_NOT_FOUND"), setup);
  const setup = await check("setup", () => loadSetup(location).then(existing), ({ root }) => root);
  if (!setup) return checks;
  const verified = await check("program", () => ({ release: verifySetup(setup) }), ({ release }) => {
    if (!release) return "unverified: no catalog lies beside it";
    const { version, target, test_build } = release.catalog;
    return `${version} for ${target} matches its catalog${test_build ? "; a test build, not for production" : ""}`;
  });
  const { registrationPath, registration, root, settings } = setup;
  if (registrationPath) {
    await check(
      "descriptor",
      () => requirePresent(readDescriptor(registrationPath).command, "FILE_UNAVAILABLE"),
      () => "matches its receipt",
    );
  }
  for (const [id, input] of Object.entries(registration?.inputs ?? {})) {
    await check(`input ${id}`, () => readInput(root, input), ({ length }) => `${length} bytes match their digest`);
  }
  for (const path of registration?.approved_gape_repositories ?? []) {
    await check("repository", () => requirePresent(path, "SOURCE_UNAVAILABLE"), () => path);
  }
  for (const path of secretFiles(settings)) await check("secret", () => readSecret(path), () => `${path} is private`);

  // A program that is not the reviewed one leaves the workspace alone.
  const workspace = verified && await check("state", () => openWorkspace(setup), () => "private");
  if (!workspace) return checks;
  await check(
    "store",
    () => workspace.store.write(({ db }) => proveWritable(db).then(() => readFormatVersion(db))),
    (format) => `format ${format}, writable`,
  );
  await check("protocol", () => converse({ ...workspace, ...verified }), String);
  await workspace.store.close();
  return checks;
}
