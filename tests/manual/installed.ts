// A reader who has followed the README's install, so that their commands run the installed copy and need no flag.
import assert from "node:assert/strict";
import { join } from "node:path";
import { posixWord } from "../../src/platform/shell.ts";
import { writeFiles } from "../support/simulated_host.ts";
import { terminal } from "./examples.ts";

export async function installedTerminal() {
  const reader = terminal();
  const installation = join(reader.home, "packr");
  assert.match(
    await reader.type("packr-agent-mcp init ~/packr --host claude-code"),
    /plugin install packr --marketplace/,
  );
  // This stands for putting the installation's bin on the PATH.
  const installed = posixWord(join(installation, "bin", "packr-agent-mcp"));
  writeFiles(join(reader.home, "../bin"), { "packr-agent-mcp": `#!/bin/sh\nexec ${installed} "$@"\n` });
  return { ...reader, where: ["--installation", installation], workspace: join(installation, "workspace") };
}
