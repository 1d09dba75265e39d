import { join } from "node:path";
import type { Session } from "../driver/client.ts";
import { Site } from "../driver/site.ts";
import { compare, medianOf } from "./measure.ts";
import type { Bench } from "./peers.ts";
import { startUpMs } from "./workload.ts";
// @ts-types="@modelcontextprotocol/sdk/types"
import { ListToolsResultSchema } from "@modelcontextprotocol/sdk/types.js";

const ROUNDS = 31;

/** Not `listTools`, which also compiles every output schema in the client. */
const list = ({ client }: Session): Promise<unknown> => client.request({ method: "tools/list" }, ListToolsResultSchema);

export async function benchLaunch({ program, folder, memoryServer }: Bench): Promise<void> {
  const launch = await new Site(join(folder, "launch"), program).register();
  const started = await medianOf(ROUNDS, {
    ours: () => startUpMs(launch, list),
    peer: () => startUpMs(memoryServer(join(folder, "empty.jsonl")), list),
  });
  compare("Launch to tools/list, verified", started.ours, "server-memory", started.peer);
}
