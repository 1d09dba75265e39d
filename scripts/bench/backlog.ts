// Adding, listing and finishing a task, beside Backlog.md. It keeps a task in a Markdown file, and we in a store.
import { join } from "node:path";
import type { JsonObject } from "../../src/platform/json.ts";
import { ensureDirectory } from "../../src/platform/private_files.ts";
import { type Launch, launchOf } from "../../src/platform/program.ts";
import { withWorkspace } from "../../src/workspace/workspace.ts";
import { connect } from "../driver/client.ts";
import { runToEnd } from "../driver/command.ts";
import { runTool } from "../project.ts";
import { compare, elapsedMs, medianOf } from "./measure.ts";
import type { Bench } from "./peers.ts";
import { fillBacklog } from "./seeded_tasks.ts";

const BACKLOG_VERSION = "1.52.0";
const TASKS = 1000;
const ROUNDS = 9;
/** Our lists give a page of this many, so theirs are asked for no more. */
const LISTED = 50;
const DETAILS = "It fails for customers with several addresses, and the log shows a time-out in the second request.";

/** Each gives the milliseconds that it took. Round N finishes the task that round N added. */
type Acts = Record<"Adding" | "Listing" | "Finishing", (round: number) => Promise<number>>;
type Contender = Record<"by command line" | "over MCP", Acts> & AsyncDisposable;

function commandMs(launch: Launch, cwd?: string): Promise<number> {
  return elapsedMs(async () => {
    const { code, stdout, stderr } = await runToEnd(launch, "", cwd);
    if (code !== 0) throw new Error(stderr + stdout);
  });
}

async function ours({ program, folder }: Bench): Promise<Contender> {
  const workspace = join(folder, "our-backlog");
  ensureDirectory(workspace);
  await withWorkspace(
    { workspace, settings: undefined },
    ({ store, setup }) => store.write((tx) => fillBacklog(tx, setup, TASKS / 100)),
    "work",
  );
  const session = await connect(launchOf(program, ["--workspace", workspace]));
  await session.call("onboard", { name: "bench" });
  const mission = (...args: string[]) => commandMs(launchOf(program, ["mission", ...args, "--workspace", workspace]));
  const task = (action: string, args: JsonObject = {}) => elapsedMs(() => session.call("task", { action, ...args }));
  return {
    "by command line": {
      Adding: (round) => mission("add", `Typed ${round}`, "--id", `typed-${round}`, "--details", DETAILS),
      Listing: () => mission("list"),
      async Finishing(round) {
        // A person accepts what an agent has delivered, and that command is what is timed.
        await task("start", { mission_id: `typed-${round}` });
        await task("finish", { summary: "It is mended." });
        return await mission("accept", `typed-${round}`);
      },
    },
    "over MCP": {
      Adding: (round) => task("add", { mission_id: `called-${round}`, title: `Called ${round}`, details: DETAILS }),
      Listing: () => task("list"),
      // Only a task that was started can be finished, so both calls count against their one.
      Finishing: async (round) =>
        await task("start", { mission_id: `called-${round}` }) + await task("finish", { summary: "It is mended." }),
    },
    [Symbol.asyncDispose]: () => session.client.close(),
  };
}

/** As `backlog task create` writes one. The same share is done as in our store. */
function taskFile(number: number, title: string): string {
  const fields = [
    `id: TASK-${number}`,
    `title: ${title}`,
    `status: ${number % 100 < 60 ? "Done" : "To Do"}`,
    "assignee: []",
    "created_date: '2026-01-01 12:00'",
    "labels: []",
    "dependencies: []",
    `ordinal: ${number * 1000}`,
  ];
  const description = `<!-- SECTION:DESCRIPTION:BEGIN -->\n${DETAILS}\n<!-- SECTION:DESCRIPTION:END -->`;
  return `---\n${fields.join("\n")}\n---\n\n## Description\n\n${description}\n`;
}

/** At its quickest: its own executable without the Node.js launcher, and no Git branches to look through. */
async function theirs({ folder }: Bench): Promise<Contender> {
  const project = join(folder, "their-backlog");
  ensureDirectory(project);
  await runTool("npm", ["install", "--prefix", project, `backlog.md@${BACKLOG_VERSION}`], project);
  const { os } = Deno.build;
  const executable = os === "windows" ? "backlog.exe" : "backlog";
  const command = join(project, "node_modules", `backlog.md-${os}-${process.arch}`, executable);
  const backlog = (...args: string[]) => commandMs({ command, args }, project);
  await backlog("init", "bench", "--defaults", "--no-git", "--integration-mode", "none");
  for (let number = 1; number <= TASKS; number++) {
    const title = `Mend the checkout for order type ${number}`;
    const name = `task-${number} - ${title.replaceAll(" ", "-")}.md`;
    Deno.writeTextFileSync(join(project, "backlog", "tasks", name), taskFile(number, title));
  }
  const { client } = await connect({ command, args: ["mcp", "start", "--cwd", project] });
  const tool = (name: string, args: JsonObject) =>
    elapsedMs(async () => {
      const { isError, content } = await client.callTool({ name, arguments: args });
      if (isError) throw new Error(JSON.stringify(content));
    });
  return {
    "by command line": {
      Adding: (round) => backlog("task", "create", `Typed ${round}`, "--description", DETAILS, "--plain"),
      Listing: () => backlog("task", "list", "--limit", String(LISTED), "--plain"),
      Finishing: (round) => backlog("task", "edit", String(TASKS + round), "--status", "Done", "--plain"),
    },
    "over MCP": {
      Adding: (round) => tool("task_create", { title: `Called ${round}`, description: DETAILS }),
      Listing: () => tool("task_list", { limit: LISTED }),
      Finishing: (round) => tool("task_edit", { id: `TASK-${TASKS + ROUNDS + round}`, status: "Done" }),
    },
    [Symbol.asyncDispose]: () => client.close(),
  };
}

export async function benchBacklog(bench: Bench): Promise<void> {
  await using we = await ours(bench);
  await using they = await theirs(bench);
  for (const way of ["by command line", "over MCP"] as const) {
    for (const act of ["Adding", "Listing", "Finishing"] as const) {
      const played = { ours: 0, theirs: 0 };
      const ms = await medianOf(ROUNDS, {
        ours: () => we[way][act](++played.ours),
        theirs: () => they[way][act](++played.theirs),
      });
      compare(`${act} at 1,000 tasks, ${way}`, ms.ours, `Backlog.md ${BACKLOG_VERSION}`, ms.theirs);
    }
  }
}
