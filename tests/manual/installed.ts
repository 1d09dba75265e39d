// A reader who has followed the README's install, so that their commands run the installed copy and need no flag.
import assert from "node:assert/strict";
import { basename, join } from "node:path";
import { launchOf } from "../../src/platform/program.ts";
import { commandLine } from "../../src/platform/shell.ts";
import { program } from "../support/program.ts";
import { writeFiles } from "../support/simulated_host.ts";
import { terminal } from "./examples.ts";

export async function installedTerminal() {
  const reader = terminal();
  const installation = join(reader.home, "packr");
  assert.match(
    await reader.type("packr-agent-mcp init ~/packr --host claude-code"),
    /plugin install packr --marketplace/,
  );
  // This stands for the README's alias.
  const installed = commandLine(launchOf(join(installation, "bin", basename(program())), []), "posix");
  writeFiles(join(reader.home, "../bin"), { "packr-agent-mcp": `#!/bin/sh\nexec ${installed} "$@"\n` });
  return { ...reader, where: ["--installation", installation], workspace: join(installation, "workspace") };
}
