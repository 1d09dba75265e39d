import { Buffer } from "node:buffer";
import { join } from "node:path";
import { ensureDirectory } from "../../src/platform/private_files.ts";
import { launchOf } from "../../src/platform/program.ts";
import { withWorkspace } from "../../src/workspace/workspace.ts";
import { connect } from "../driver/client.ts";
import { runToEnd } from "../driver/command.ts";
import { fillBacklog, PROJECTS } from "./backlog.ts";
import { compare, elapsedMs, medianOf, row } from "./measure.ts";
import type { Bench } from "./peers.ts";

const CALL_ROUNDS = 500;
const COMMAND_ROUNDS = 61;
const [project] = PROJECTS;

async function backlogOf({ program, folder }: Bench, hundreds: number) {
  const workspace = join(folder, `tasks-${hundreds}`);
  ensureDirectory(workspace);
  await withWorkspace(
    { workspace, settings: undefined },
    ({ store, setup }) => store.write((tx) => fillBacklog(tx, setup, hundreds)),
    "work",
  );
  const session = await connect(launchOf(program, ["--workspace", workspace]));
  await session.call("onboard", { name: "bench" });
  const list = () => session.call<{ briefing: string }>("task", { action: "list", project });
  return {
    briefingBytes: Buffer.byteLength((await list()).briefing),
    list: () => elapsedMs(list),
    /** The task is given back, untimed, so that the backlog keeps its size and its mix. */
    async start() {
      const ms = await elapsedMs(() => session.call("task", { action: "start", project }));
      await session.call("task", { action: "release" });
      return ms;
    },
    status: () =>
      elapsedMs(async () => {
        const { code, stderr } = await runToEnd(launchOf(program, ["status", "--workspace", workspace]));
        if (code !== 0) throw new Error(stderr);
      }),
    [Symbol.asyncDispose]: () => session.client.close(),
  };
}

/** Whether everyday work costs more as tasks pile up. */
export async function benchTasks(bench: Bench): Promise<void> {
  await using large = await backlogOf(bench, 100);
  await using small = await backlogOf(bench, 1);
  row("The briefing, at 10,000 tasks", `${large.briefingBytes} bytes`, `at 100: ${small.briefingBytes} bytes`);
  const measures = [
    ["task list", "list", CALL_ROUNDS],
    ["task start", "start", CALL_ROUNDS],
    ["The status command", "status", COMMAND_ROUNDS],
  ] as const;
  for (const [name, measure, rounds] of measures) {
    const ms = await medianOf(rounds, { small: small[measure], large: large[measure] });
    compare(`${name}, at 10,000 tasks`, ms.large, "at 100", ms.small);
  }
}
