import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { runToEnd } from "../../../scripts/driver/command.ts";
import { mcpbEntries } from "../../../scripts/release/mcpb.ts";
import { isWindows, open, program, scratch } from "../../support/program.ts";

/** Windows cannot start the portable script by its path, and no bundle holds that script. */
const ignore = isWindows && program().endsWith(".js");

Deno.test(
  "a desktop bundle that is unpacked without its modes starts, and still verifies itself",
  { ignore },
  async () => {
    const packaged = dirname(program());
    const { target } = JSON.parse(Deno.readTextFileSync(join(packaged, "catalog.json")));
    // A shell that parsed these paths would trip on them.
    const [folder, workspace] = ["it's $HOME", "my; (work)"].map((name) => join(scratch(), name));
    Deno.mkdirSync(workspace, { mode: 0o700 });
    for (const { name, data } of mcpbEntries(packaged, target)) {
      Deno.mkdirSync(dirname(join(folder, name)), { recursive: true, mode: 0o700 });
      Deno.writeFileSync(join(folder, name), data, { mode: 0o600 });
    }
    const { mcp_config, entry_point } = JSON.parse(Deno.readTextFileSync(join(folder, "manifest.json"))).server;
    const filled = (text) => text.replace("${__dirname}", () => folder).replace("${user_config.workspace}", workspace);
    const launched = { command: filled(mcp_config.command), args: mcp_config.args.map(filled) };
    {
      await using session = await open(launched);
      assert.equal((await session.call("health_check")).status, "healthy");
      assert(Deno.statSync(join(workspace, ".packr")).isDirectory);
    }
    Deno.copyFileSync(join(folder, "manifest.json"), join(folder, dirname(entry_point), "catalog.sha256"));
    const { code, stderr } = await runToEnd(launched);
    assert.equal(code, 1);
    assert.match(stderr, /^CATALOG_/);
  },
);
