import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { runToEnd } from "../../scripts/driver/command.ts";
import { COMMANDS } from "../../src/cli/commands/table.ts";
import { VERSION } from "../../src/platform/program.ts";
import { TEMPLATE } from "../support/missions.ts";
import { assertRefused, cli, launch, openWorkspace, scratch } from "../support/program.ts";

Deno.test("--version names the build, and every command has help with an example", async () => {
  assert.match((await cli("--version")).stdout, new RegExp(`^packr-agent-mcp ${VERSION} \\(\\S+, deno [\\d.]+\\)`));
  const overview = (await cli("--help")).stdout;
  for (const name of Object.keys(COMMANDS)) {
    assert(overview.includes(name));
    const { code, stdout } = await cli(...name.split(" "), "--help");
    assert(code === 0 && stdout.includes(`Example: packr-agent-mcp ${name} `), name);
  }
});

Deno.test("wrong usage exits 2 and prints nothing to stdout", async () => {
  const wrong = [[], ["frobnicate"], ["serve"], ["--workspace"], ["--nope"], ["register"], [
    "--workspace",
    "a",
    "--registration",
    "b",
  ]];
  for (const { code, stdout, stderr } of await Promise.all(wrong.map((args) => cli(...args)))) {
    assert.deepEqual([code, stdout], [2, ""]);
    assert.match(stderr, /--help/);
  }
});

Deno.test("call runs a tool from an argument or from standard input", async () => {
  const where = ["--workspace", scratch()];
  const mission = JSON.parse((await cli("call", "template", JSON.stringify(TEMPLATE), ...where)).stdout);
  const utf16 = Buffer.from("\ufeff" + JSON.stringify({ mission_id: "m", mission }), "utf16le");
  assert.equal(JSON.parse((await runToEnd(launch("call", "create", "-", ...where), utf16)).stdout).decision, "observe");
  const refused = await cli("call", "snapshot", '{"mission_id": "other"}', ...where);
  assert.deepEqual([refused.code, JSON.parse(refused.stdout).error.code], [1, "MISSION_NOT_FOUND"]);
  assert.match(refused.stderr, /^MISSION_NOT_FOUND: .*\nNext: /);
  assertRefused(await cli("call", "snapshot", "{oops", ...where), "INVALID_ARGUMENTS");
  assertRefused(await cli("call", "nope", ...where), "UNKNOWN_TOOL");
});

Deno.test("settings choose the tool groups, and a wrong one is named", async () => {
  const settings = join(scratch(), "settings.json");
  Deno.writeTextFileSync(settings, '{"tool_groups": ["missions"],}');
  await using session = await openWorkspace(scratch(), "--settings", settings);
  const { tools } = await session.client.listTools();
  assert.deepEqual(tools.map(({ name }) => name), [
    "template",
    "create",
    "record",
    "snapshot",
    "lesson",
    "missions",
    "task",
  ]);
  Deno.writeTextFileSync(settings, '{"tool_group": []}');
  assertRefused(await cli("--workspace", scratch(), "--settings", settings), "SETTINGS_INVALID");
  assertRefused(await cli("--workspace", join(settings, "below-a-file")), "FILE_UNAVAILABLE");
});

Deno.test(
  "a folder that the runtime keeps from the program is a coded refusal",
  { ignore: Deno.build.os !== "linux" },
  async () => {
    const workspace = Deno.makeTempDirSync({ dir: "/dev/shm" });
    const result = await cli("--workspace", workspace);
    Deno.removeSync(workspace, { recursive: true });
    assertRefused(result, "FILE_UNAVAILABLE");
  },
);
