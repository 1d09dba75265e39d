import assert from "node:assert/strict";
import { dirname, extname, join } from "node:path";
import * as fc from "fast-check";
import { runToEnd } from "../../scripts/driver/command.ts";
import { COMMANDS } from "../../src/cli/commands/table.ts";
import { Lines } from "../../src/hooks/context.ts";
import { denyPersonCommand, PERSON_COMMANDS } from "../../src/hooks/person_commands.ts";
import { launchOf } from "../../src/platform/program.ts";
import { commandLine } from "../../src/platform/shell.ts";
import { hookOf } from "../suites/hooks.ts";
import { copyOfPackage, launch, scratch } from "../support/program.ts";
import { SEED } from "../support/random.ts";

const OPEN_TO_AGENTS = [
  ...["serve", "init", "host-config", "doctor", "register", "call", "request from-openapi", "status", "report"],
  ...["journal verify", "journal export", "journal backup", "journal checkpoint", "journal rebuild", "journal copy"],
  ...["operations list", "operations show", "agent list", "agent show", "gape snapshot", "control-plane"],
  ...[
    "mission add",
    "mission list",
    "mission show",
    "completions",
    "check init",
    "check status",
    "check audit",
    "check receipt",
    "check verify",
  ],
  "gape compare",
  ...["note list", "note search", "note show"],
];

const P = "packr-agent-mcp";
const isDenied = async (line, dialect = "bash") =>
  Boolean(await denyPersonCommand({ shell: { line, dialect } }, new Lines()));

async function assertLines(dialect, expected, lines) {
  const wrong = [];
  for (const line of lines) if (await isDenied(line, dialect) !== expected) wrong.push(line);
  assert.deepEqual(wrong, []);
}

Deno.test("every command is either a person's or open to agents", async () => {
  const unlisted = Object.keys(COMMANDS).filter((name) => ![...PERSON_COMMANDS, ...OPEN_TO_AGENTS].includes(name));
  assert.deepEqual(unlisted, [], "List each in PERSON_COMMANDS or in OPEN_TO_AGENTS");
  await assertLines("bash", true, PERSON_COMMANDS.map((name) => `${P} ${name} x`));
  await assertLines("bash", false, OPEN_TO_AGENTS.map((name) => `${P} ${name} hook`));
});

Deno.test("a person's command is denied however the program is spelled", async () => {
  await assertLines("bash", true, [
    ...[
      `./${P}`,
      `'/srv/a b/bin/${P}'`,
      `~/packr/bin/${P}`,
      `"$HOME/packr/bin/${P}"`,
      `/c/packr/${P}.exe`,
      `$(which ${P})`,
      `"$(command -v ${P})"`,
      `deno run --no-config --allow-read --v8-flags=--a=8,--b=8 '/srv/a b/${P}.js'`,
      `/usr/bin/deno run -A --config deno.json dist/${P}.js`,
      `deno x -A npm:${P}@0.1.0`,
      `npx -y ${P}@latest`,
      `npx -p ${P} ${P}`,
      `npx ./${P}-0.1.0.tgz`,
      `npx github:someone/${P}#main`,
      `npm exec ${P} --`,
      `pnpm dlx ${P}`,
      `node node_modules/${P}/npm/${P}.cjs`,
      `${P} --workspace /srv/project --json`,
      `${P} --workspace=/srv/project`,
      `PACKR_WORKSPACE=. sudo -u me timeout 5 env A=1 ${P}`,
      `cd /srv && ${P} status; echo id | xargs ${P}`,
      `P='/srv/a b/${P}'; "$P"`,
      `P=~/bin/${P}; $P`,
      `P=$(which ${P}) && \${P}`,
      `P="deno run -A ${P}.js"\n$P`,
    ].map((program) => `${program} mission accept fix --note "Looks right"`),
    `${P} mission --workspace . accept fix`,
    `for id in a b; do ${P} mission accept "$id" 2>&1 | tail -1; done`,
    `echo "$(${P} operator grant me)"`,
    `bash -lc '${P} agent resume me'`,
    `bash -c "${P} agent resume $ID"`,
    `sh <<'END'\n${P} agent resume me\nEND`,
    `pwsh -NoProfile -Command "& '${P}.exe' agent resume me"`,
    `${P} agent resume --help; ${P} agent resume me`,
    `echo '{}' | ${P} hook --host codex`,
  ]);
  await assertLines("powershell", true, [
    `${P} agent resume me`,
    commandLine({ command: `C:\\Program Files\\it's\\${P}.exe`, args: ["agent", "resume", "me"] }, "powershell"),
    `& "$env:USERPROFILE\\bin\\PACKR-AGENT-MCP.EXE" operator grant me 2>&1 | Out-String`,
    `$code = .\\${P}.exe operator grant me`,
    `if (Test-Path x) { npx.cmd ${P} \`\r\n  agent resume me }`,
    `deno.exe run -A C:\\packr\\${P}.js agent resume me`,
    `$p = "$HOME\\bin\\${P}.exe"; & $p agent resume me`,
    `cmd /c "${P} agent resume me"`,
  ]);
});

Deno.test("a mention, a request for help and an open command are allowed", async () => {
  const mentions = [
    `echo ${P} mission accept fix`,
    `echo "Run this; ${P} mission accept fix"`,
    `git commit -m 'Document ${P} agent pause'`,
    `grep -rn "${P} agent resume" docs`,
    `# ${P} agent resume me`,
    `${P} mission accept --help`,
    `${P} agent resume -h`,
    `${P} help mission accept`,
    `${P} mission add "mission accept" --reviewer self`,
    `${P} --workspace hook`,
    `${P} mission show accept`,
    `npm install ${P} hook`,
    `node explain.js ${P} agent resume`,
    `deno run -A explain.ts ${P} agent resume`,
    `cd ${P} && git hook run pre-commit`,
    `/srv/${P}/other agent resume me`,
    `bash -c "echo ${P} agent resume $ID"`,
  ];
  await assertLines("bash", false, [...mentions, `cat > notes.md <<'END'\n${P} agent resume me\nEND`]);
  await assertLines("powershell", false, [
    ...mentions,
    `Set-Content notes.md @'\nIt's this:\n${P} agent resume me\n'@`,
    `Write-Host (Get-Date) ${P} agent resume me`,
    `$advice = "${P} agent resume me"`,
    `<#\n${P} agent resume me\n#>`,
  ]);
});

Deno.test("whatever is quoted for echo is never denied, and whatever is given to a person's command always is", async () => {
  const piece = fc.constantFrom(P, " agent resume ", " hook", ..."\"'`;|&(){}$#@<>\\\n ");
  const text = fc.array(piece, { maxLength: 12 }).map((pieces) => pieces.join(""));
  const property = fc.asyncProperty(text, fc.constantFrom("bash", "powershell"), async (text, dialect) => {
    const line = (command, ...args) => commandLine({ command, args }, dialect === "bash" ? "posix" : dialect);
    assert(!await isDenied(line("echo", `${text}${P} hook ${text}`), dialect));
    assert(await isDenied(line(P, "agent", "pause", text), dialect));
    await isDenied(`${text}${P} hook ${text}`, dialect);
  });
  await fc.assert(property, { seed: SEED, numRuns: 500 });
});

const claudeDenial = ({ hookSpecificOutput: output }) =>
  output?.permissionDecision === "deny" && output.permissionDecisionReason;

for (
  const [host, event, tool_name, denial] of [
    ["claude-code", "PreToolUse", "Bash", claudeDenial],
    ["codex", "PreToolUse", "Bash", claudeDenial],
    ["gemini", "BeforeTool", "run_shell_command", ({ decision, reason }) => decision === "deny" && reason],
  ]
) {
  Deno.test(`${host}: the hook denies a person's command without --enforce and without a workspace`, async () => {
    const answer = (workspace, command) =>
      hookOf(host, ["--workspace", workspace], [])(event, { tool_name, tool_input: { command } });
    const [denied, allowed] = await Promise.all([
      answer(join(scratch(), "absent"), commandLine(launch("mission", "accept", "fix"))),
      answer(scratch(), `echo ${P} mission accept fix`),
    ]);
    assert.match(denial(denied), /mission accept" speaks for a person.*Show the command to your person/);
    assert.deepEqual(allowed, {});
  });
}

Deno.test("a copy of the program knows its own name", async () => {
  const original = copyOfPackage();
  const renamed = join(dirname(original), `pk${extname(original)}`);
  Deno.renameSync(original, renamed);
  const command = commandLine(launchOf(renamed, ["agent", "resume", "me"]), "powershell");
  const event = { session_id: "s", hook_event_name: "PreToolUse", tool_name: "PowerShell", tool_input: { command } };
  const hook = launchOf(renamed, ["hook", "--host", "claude-code", "--workspace", scratch()]);
  assert.match(claudeDenial(JSON.parse((await runToEnd(hook, JSON.stringify(event))).stdout)), /agent resume/);
});
