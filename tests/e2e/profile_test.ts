import assert from "node:assert/strict";
import { join } from "node:path";
import { runToEnd } from "../../scripts/driver/command.ts";
import { PROJECT_ROOT } from "../../scripts/project.ts";
import { NEXT_ACTIONS } from "../../src/platform/error_codes.ts";
import { filesBelow } from "../../src/platform/files.ts";
import { jsonBytes } from "../../src/platform/text.ts";
import { LISTED_TOOLS } from "../../src/tools/listed_tools.ts";
import { EVERYDAY_TOOLS } from "../../src/tools/profiles.ts";
import { namesUnlistedTool } from "../../src/toolsets/unlisted_tools.ts";
import { agentOn, LOOP, settingsFile } from "../support/governance.ts";
import { TEMPLATE } from "../support/missions.ts";
import { assertRefused, cli, cliJson, launch, open, openWorkspace, paste, scratch } from "../support/program.ts";

const UNLISTED = LISTED_TOOLS.map(({ name }) => name).filter((name) => !EVERYDAY_TOOLS.includes(name));
const readJson = (...path) => JSON.parse(Deno.readTextFileSync(join(...path)));
const openCompact = () => openWorkspace(scratch(), "--profile", "compact");

/** Written apart from the program's own search: a name that is no English word, or any name after a verb of calling. */
const ADVICE = new RegExp(
  UNLISTED.map((name) => /[._]/.test(name) ? ` ${name}\\b` : `\\b(?:[Cc]alls?|[Uu]se|[Tt]ry|then|with) ${name}\\b`)
    .join("|"),
);

Deno.test("the compact list is small, and names no tool that it leaves out", async () => {
  await using session = await openCompact();
  const { tools } = await session.client.listTools();
  assert.deepEqual(
    tools.map(({ name }) => name).sort(),
    LISTED_TOOLS.map(({ name }) => name).filter((name) => !UNLISTED.includes(name)).sort(),
  );
  assert(tools.length <= 8 && jsonBytes(tools) <= 6000, `${tools.length} tools, ${jsonBytes(tools)} bytes`);
  assert.doesNotMatch(JSON.stringify(tools), ADVICE);
  const instructions = session.client.getInstructions();
  assert(!ADVICE.test(instructions) || instructions.includes("call TOOL JSON"));
});

Deno.test("all advice in the source that names an unlisted tool is recognised", () => {
  const source = join(PROJECT_ROOT, "src");
  const texts = filesBelow(source).flatMap((name) =>
    Deno.readTextFileSync(join(source, name)).match(/"[^"\n]+"|`[^`]+`/g) ?? []
  );
  const advice = [...texts, ...Object.values(NEXT_ACTIONS), ...UNLISTED.map((name) => `Call ${name}.`)].filter((text) =>
    ADVICE.test(text)
  );
  assert(advice.length > UNLISTED.length + 20);
  assert.deepEqual(advice.filter((text) => !namesUnlistedTool({ deep: [{ text }] })), []);
  assert(namesUnlistedTool("See the snapshot tool") && namesUnlistedTool("Use vibepackr_setup_status"));
  assert(
    !namesUnlistedTool({ verified_by: "agent", text: "Ask another agent to run /srv/packr-agent-mcp on the record." }),
  );
});

Deno.test("every tool answers under the compact profile, and gives a way to each tool that it names", async () => {
  const { descriptor_path } = await cliJson("init", join(scratch(), "site"));
  const { command, args } = readJson(descriptor_path);
  await using session = await open({ command, args: [...args, "--profile", "compact"] });
  const agent = await agentOn(session, "looper");
  const bodies = [await agent.loop()];
  const needed = { mission_id: "absent", session_id: "absent", discovery_id: "absent", reason: "Why not" };
  for (const { name, inputSchema } of LISTED_TOOLS) {
    const known = Object.entries(needed).filter(([key]) => key in inputSchema.properties);
    bodies.push((await agent.send(name, Object.fromEntries(known))).body);
  }
  const advising = bodies.filter((body) => ADVICE.test(JSON.stringify(body)));
  assert(advising.length >= 4);
  for (const body of advising) assert.match(body.unlisted_tools, /call TOOL JSON/, JSON.stringify(body));
});

Deno.test("the way that a result gives works, and users' text comes back as it was", async () => {
  const objective = "Call snapshot, then submit_thesis";
  await using session = await openCompact();
  const { unlisted_tools, ...mission } = await session.call("template", { ...TEMPLATE, objective });
  assert.equal(mission.objective, objective);
  await session.call("create", { mission_id: "m", mission });
  const run = async (words) =>
    JSON.parse(await paste(unlisted_tools.split("arguments: ")[1].replace("TOOL JSON", words)));
  assert.deepEqual((await run("snapshot --describe")).inputSchema.required, ["mission_id"]);
  assert.equal((await run(`snapshot '{"mission_id": "m"}'`)).decision, "observe");

  const agent = await agentOn(session, "steady");
  assert.equal((await agent.checkIn()).unlisted_tools, undefined);
  await using full = await openWorkspace();
  assert.equal((await full.send("snapshot", { mission_id: "m" })).body.unlisted_tools, undefined);
});

Deno.test("a hook gives the same way, in its messages and its denials", async () => {
  const workspace = scratch();
  const hook = async (event, ...args) => {
    const line = launch("hook", "--host", "claude-code", "--enforce", "--workspace", workspace, ...args);
    const input = new TextEncoder().encode(JSON.stringify({ session_id: "one", ...event }));
    return JSON.parse((await runToEnd(line, input)).stdout).hookSpecificOutput;
  };
  const before = (tool_name) => ({ hook_event_name: "PreToolUse", tool_name, tool_input: {} });
  await using session = await openWorkspace(workspace);
  const { updatedInput } = await hook(before("mcp__packr__process_agent_update"));
  await session.call("process_agent_update", { ...updatedInput, response_text: "Looped", recent_tool_results: LOOP });
  for (const event of [{ hook_event_name: "SessionStart" }, before("Write")]) {
    assert.match(JSON.stringify(await hook(event, "--profile", "compact")), /request_dialectic_review.*call TOOL JSON/);
    assert.doesNotMatch(JSON.stringify(await hook(event)), /call TOOL JSON/);
  }
});

Deno.test("plugins and entries pass their profile on, and an upgrade keeps it", async () => {
  const home = join(scratch(), "site");
  const isCompact = ({ args }) => args.join(" ").includes("--profile compact");
  const serverOf = ({ path }) => readJson(path, ".mcp.json").mcpServers.packr;
  const first = await cliJson("init", home, "--host", "codex", "--profile", "compact");
  await cliJson("init", home, "--host", "cursor", "--profile", "compact");
  await cliJson("init", home, "--host", "claude-code");

  const second = await cliJson("init", home, "--from", first.registration_path, "--host", "cursor");
  const [claude, codex] = second.plugins;
  assert.deepEqual([serverOf(claude), serverOf(codex), second.host_config.server].map(isCompact), [false, true, true]);
  assert.match(JSON.stringify(readJson(codex.path, "hooks/hooks.json")), /--profile compact/);
  assert(!codex.needs_reinstall);
  await using session = await open(serverOf(codex));
  assert((await session.client.listTools()).tools.length <= 8);

  const entry = async (...args) => (await cliJson("host-config", "cursor", "--installation", home, ...args)).server;
  assert.deepEqual([await entry(), await entry("--profile", "full")].map(isCompact), [true, false]);
  const third = await cliJson("init", home, "--from", second.registration_path, "--profile", "full");
  assert.deepEqual(third.plugins.map((plugin) => [isCompact(serverOf(plugin)), plugin.needs_reinstall]), [[
    false,
    false,
  ], [false, true]]);
});

Deno.test("an unknown profile, and one that would list nothing, are refused", async () => {
  const { code, stderr } = await cli("serve", "--workspace", scratch(), "--profile", "small");
  assert.deepEqual([code, stderr.split("\n")[0]], [2, "--profile must be one of: compact, full"]);
  const empty = ["--profile", "compact", "--settings", settingsFile({ tool_groups: ["adapter"] })];
  assertRefused(await cli("serve", "--workspace", scratch(), ...empty), "SETTINGS_INVALID");
  assertRefused(await cli("init", join(scratch(), "site"), ...empty), "SETTINGS_INVALID");
});
