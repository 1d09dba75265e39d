// The README, and the pages on what the hooks see. Each agent's events go to the built program, and its lines really run.
import assert from "node:assert/strict";
import { join } from "node:path";
import { PROJECT_ROOT } from "../../scripts/project.ts";
import { isWindows, openWorkspace } from "../support/program.ts";
import { SimulatedSession, throughProgram, writeFiles } from "../support/simulated_host.ts";
import { assertShown, blocksOf } from "./examples.ts";
import { installedTerminal } from "./installed.ts";

const RIGHT_SUM = "exports.sum = (a, b) => a + b;\n";
const WRONG_SUM = "exports.sum = (a, b) => a - b;\n";
const SHOP = {
  "package.json": { scripts: { test: "node tests/sum.test.js" } },
  "tests/sum.test.js": `require("node:assert").equal(require("../src/sum.js").sum(2, 3), 5);\n`,
  "src/sum.js": RIGHT_SUM,
  ".gitignore": "*.log\n",
};

const CLAIM = { last_assistant_message: "All tests pass" };

const example = (name, fn) => Deno.test({ name, ignore: isWindows, fn });
const firstExample = (page) => blocksOf(`docs/${page}.md`, "console")[0];
/** For a step of which the page shows no output. */
const silently = (act) => async () => void await act();

async function sessionIn({ folder, home }, where) {
  const session = new SimulatedSession("claude-code", folder, throughProgram(where));
  session.env = { HOME: home, npm_config_update_notifier: "false" };
  const { agent: briefing } = await session.start();
  await session.prompt();
  return { session, briefing };
}

/** A project with the rules of the page on checks, and an agent in it. */
async function shop(sum = RIGHT_SUM) {
  const reader = await installedTerminal();
  writeFiles(reader.folder, { ...SHOP, "src/sum.js": sum, "packr.jsonc": blocksOf("docs/checks.md", "jsonc")[0] });
  return { ...reader, ...await sessionIn(reader, reader.where) };
}

example("the README's steps with a coding agent, from an installation that doctor finds sound", async () => {
  const reader = await installedTerminal();
  writeFiles(reader.folder, { ...SHOP, "package.json": { scripts: { test: "node --test" } } });
  await reader.follow(firstExample("troubleshooting"));

  const [naming, asking] = blocksOf("README.md", "console");
  await reader.follow(naming);
  const { session } = await sessionIn(reader, reader.where);
  await session.write("src/sum.js", WRONG_SUM);
  assert.equal((await session.shell("npm test 2>&1 | tail")).exitCode, 0);
  assertShown(reader.asShown((await session.stop(false, CLAIM)).sentBack), blocksOf("README.md", "text")[0]);
  await reader.follow(asking, {
    "The agent stops": async () => (await session.stop(true)).person,
    "The agent mends": async () => {
      await session.prompt();
      await session.write("src/sum.js", RIGHT_SUM);
      await session.shell("npm test");
    },
  });
});

Deno.test("the README lists every page of the manual", () => {
  const table = Deno.readTextFileSync(join(PROJECT_ROOT, "README.md")).split("\n## Docs\n")[1];
  const pages = [...Deno.readDirSync(join(PROJECT_ROOT, "docs"))].filter(({ name }) => name.endsWith(".md"));
  assert.deepEqual(pages.map(({ name }) => name).filter((name) => !table.includes(`(docs/${name})`)), []);
});

example("tasks: a killed agent's task is taken over", async () => {
  const reader = await installedTerminal();
  const block = firstExample("tasks");
  const calls = [...block.matchAll(/ calls (\{.*\})$/gm)].map(([, json]) => JSON.parse(json));
  const agent = async () => {
    const { session, briefing } = await sessionIn(reader, reader.where);
    const event = { session_id: session.id, cwd: reader.folder, hook_event_name: "PreToolUse" };
    const answer = await session.deliver(session.host, { ...event, ...session.mcpCall("packr", "task", {}) });
    return { briefing, server: await openWorkspace(reader.workspace), proof: answer.hookSpecificOutput.updatedInput };
  };
  let current = await agent();
  const nextCall = silently(() => current.server.call("task", { ...current.proof, ...calls.shift() }));
  try {
    await reader.follow(block, {
      "An agent calls": nextCall,
      "It calls": nextCall,
      "The new agent calls": nextCall,
      "Its host is killed": async () => {
        await current.server.kill();
        current = await agent();
        return current.briefing;
      },
    });
  } finally {
    await current.server.client.close();
  }
});

example("checks: a pass from before the last edit is stale", async () => {
  const { follow, session } = await shop();
  await follow(firstExample("checks"), {
    "An agent runs": silently(() => session.shell("npm test")),
    "The agent edits": async () => {
      await session.write("src/sum.js", WRONG_SUM);
      return (await session.stop(false, CLAIM)).sentBack;
    },
  });
});

example("checks: the fuller file names two checks, and lint outlives an edit outside src", async () => {
  const { type, folder } = await installedTerminal();
  writeFiles(folder, { ...SHOP, "packr.jsonc": blocksOf("docs/checks.md", "jsonc")[1] });
  for (const name of ["test", "lint"]) await type(`packr-agent-mcp check record ${name} --exit-code 0`);
  writeFiles(folder, { "tests/new.test.js": "" });
  assert.match(await type("packr-agent-mcp check status"), /^test +stale.*\nlint +passed/m);
});

example("tasks: a queued task waits for the one that it comes after", async () => {
  const { type, folder } = await installedTerminal();
  writeFiles(folder, { ...SHOP, "packr.jsonc": blocksOf("docs/checks.md", "jsonc")[0] });
  assert.match(await type(blocksOf("docs/tasks.md", "sh")[0]), /"column" is ready[^]*"fill-the-column" is waiting/);
});

example("hooks: an agent that repeats a failure is paused", async () => {
  const { follow, session } = await shop(WRONG_SUM);
  await follow(firstExample("reference/hooks"), {
    "An agent runs": async () => {
      for (let run = 0; run < 5; run++) await session.exited(session.shellCall("npm test"), 1, "1 failing");
    },
  });
});

example("outcomes: each of the three", async () => {
  const { follow, session, type } = await shop(WRONG_SUM);
  const [id] = /^[0-9a-f]{8}/m.exec(await type("packr-agent-mcp agent list"));
  await follow(firstExample("reference/outcomes").replace("show 5be1c0de", `show ${id}`), {
    "An agent runs": async () => {
      await session.shell("ls");
      await session.shell("npm test");
      await session.leftRunning(session.shellCall("npm start"));
    },
  });
});

example("shell lines: a mention, a hidden exit code and a shown one", async () => {
  const { follow, session } = await shop(WRONG_SUM);
  const block = firstExample("reference/shell");
  const lines = [...block.matchAll(/An agent runs: (.*)/g)].map(([, line]) => line);
  await follow(block, { "An agent runs": silently(() => session.shell(lines.shift())) });
});

example("files: only the content of files that count makes a pass stale", async () => {
  const { follow, session } = await shop();
  await session.shell("npm test");
  await follow(firstExample("reference/files"));
});

example("an installed copy warns of a second record, and doctor of rules that cannot be used", async () => {
  const { type, folder } = await installedTerminal();
  const warning = /\/srv\/project is not this installation's workspace.* --installation \/home\/you\/packr$/m;
  writeFiles(folder, { "packr.jsonc": `{ "checks": 3 }` });
  assert.match(await type("packr-agent-mcp doctor"), /^WARNING +rules +\/srv\/project\/packr.jsonc cannot be used/m);
  assert.match(await type("packr-agent-mcp mission add x --workspace ."), warning);
  assert.match(await type("packr-agent-mcp status"), warning);
  const own = await type("ln -s ~/packr/workspace link; packr-agent-mcp mission list --workspace link");
  assert.doesNotMatch(own, /is not this/);
});

example("the report's example leaves a passed check passed", async () => {
  const { type, session } = await shop();
  await session.shell("npm test");
  assert.match(await type(firstExample("report").slice("$ ".length)), /week\.html/);
  assert.match(await type("packr-agent-mcp check status"), /^test +passed/m);
});
