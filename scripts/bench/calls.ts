import { join } from "node:path";
import { launchOf } from "../../src/platform/program.ts";
import { connect } from "../driver/client.ts";
import { compare, medians } from "./measure.ts";
import type { Bench } from "./peers.ts";
import { registeredSite, SEEN, workloadOn } from "./workload.ts";

const ROUNDS = 2000;

export async function benchCalls({ program, folder, bareServer }: Bench): Promise<void> {
  const { site, launch } = await registeredSite(join(folder, "calls"), program);
  await using session = await connect(launch);
  await using peer = await connect(launchOf(bareServer, [join(folder, "bare.db")]));
  const { record, checkIn, operation } = await workloadOn(session, site, "bench");
  const ms = await medians(ROUNDS, { record, checkIn, operation, bare: () => peer.call("insert", SEEN) });
  compare("record", ms.record, "bare insert", ms.bare);
  compare("Check-in", ms.checkIn, "bare insert", ms.bare);
  compare("Journalled adapter call", ms.operation, "bare insert", ms.bare);
}
