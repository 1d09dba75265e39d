// Sets a packaged program up as an administrator would, and carries a mission to its end. The program may be built
// for another platform, with an emulator in front of it.
import assert from "node:assert/strict";
import type { HostConfiguration } from "../src/install/hosts/configuration.ts";
import type { Launch } from "../src/platform/program.ts";
import { connect } from "./driver/client.ts";
import { runToEnd } from "./driver/command.ts";
import { completeMission } from "./driver/missions.ts";

const split = Deno.args.length - 1;
const [runner, program] = [Deno.args.slice(0, split), Deno.args[split]];
if (!program || program === "--help") {
  console.error("Usage: deno task smoke [EMULATOR [ARGUMENT]...] /absolute/path/to/PROGRAM");
  Deno.exit(program ? 0 : 2);
}

function launch(words: string[]): Launch {
  const [command, ...args] = [...runner, ...words];
  return { command: command as string, args };
}

const folder = Deno.makeTempDirSync({ prefix: "packr smoke " });
async function run(...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await runToEnd(launch([program as string, ...args]), "", folder);
  assert.equal(code, 0, stdout + stderr);
  return stdout;
}

try {
  const setup = JSON.parse(await run("init", "site", "--host", "cursor", "--json")) as {
    registration_path: string;
    host_config: HostConfiguration;
  };
  console.log(await run("doctor", "--registration", setup.registration_path));
  const { command, args } = setup.host_config.server;
  await using session = await connect(launch([command, ...args]));
  await session.call("onboard", { name: "smoke" });
  assert.equal((await completeMission(session, "smoke")).decision, "complete");
  console.log(`A mission is complete. ${await run("journal", "verify", "--registration", setup.registration_path)}`);
} finally {
  Deno.removeSync(folder, { recursive: true });
}
