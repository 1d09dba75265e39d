import { join } from "node:path";
import { type Launch, launchOf } from "../../src/platform/program.ts";
import type { Session } from "../driver/client.ts";
import { runToEnd } from "../driver/command.ts";
import { Site } from "../driver/site.ts";
import { compare, medianOf, medians } from "./measure.ts";
import type { Bench } from "./peers.ts";
import { startUpMs } from "./workload.ts";
// @ts-types="@modelcontextprotocol/sdk/types"
import { ListToolsResultSchema } from "@modelcontextprotocol/sdk/types.js";

const ROUNDS = 31;

/** Not `listTools`, which also compiles every output schema in the client. */
const list = ({ client }: Session): Promise<unknown> => client.request({ method: "tools/list" }, ListToolsResultSchema);

export async function benchLaunch({ program, folder, memoryServer, empty }: Bench): Promise<void> {
  const launch = await new Site(join(folder, "launch"), program).register();
  const started = await medianOf(ROUNDS, {
    ours: () => startUpMs(launch, list),
    peer: () => startUpMs(memoryServer(join(folder, "empty.jsonl")), list),
  });
  compare("Launch to tools/list, verified", started.ours, "server-memory", started.peer);

  const run = async (what: Launch): Promise<void> => {
    const event = {
      session_id: "s",
      hook_event_name: "PostToolUse",
      tool_name: "Read",
      tool_input: crypto.randomUUID(),
    };
    const { code, stderr } = await runToEnd(what, JSON.stringify(event));
    if (code !== 0) throw new Error(stderr);
  };
  const hooked = await medians(ROUNDS, {
    ours: () => run(launchOf(program, ["hook", "--host", "claude-code", "--registration", launch.registration])),
    peer: () => run(launchOf(empty, [])),
  });
  compare("A hook after a tool call", hooked.ours, "an empty program", hooked.peer);
}
