import { join } from "node:path";
import type { Snapshot } from "../../src/missions/snapshot.ts";
import { launchOf } from "../../src/platform/program.ts";
import { connect, type Session } from "../driver/client.ts";
import { authorisedMission } from "../driver/missions.ts";
import { compare, medians } from "./measure.ts";

const ROUNDS = 50;
const mission_id = "bench";

async function recorder(session: Session, size: number): Promise<() => Promise<void>> {
  let { revision } = await authorisedMission(session, mission_id);
  const record = async (count: number): Promise<void> => {
    const seen = { kind: "observe", fact: "stage", value: "draft", source: "publisher", evidence: "Still a draft." };
    const events = Array.from({ length: count }, () => ({ id: crypto.randomUUID(), ...seen }));
    ({ revision } = await session.call<Snapshot>("record", { mission_id, revision, events }));
  };
  while (revision < size) await record(Math.min(1000, size - revision));
  return () => record(1);
}

/** Whether a call costs more as its mission's history grows. */
export async function benchGrowth(program: string, folder: string): Promise<void> {
  await using short = await connect(launchOf(program, ["--workspace", join(folder, "short")]));
  await using long = await connect(launchOf(program, ["--workspace", join(folder, "long")]));
  const record = await medians(ROUNDS, { short: await recorder(short, 100), long: await recorder(long, 100_000) });
  compare("record at 100,000 events", record.long, "at 100", record.short);
  const snapshot = await medians(ROUNDS, {
    short: () => short.call("snapshot", { mission_id }),
    long: () => long.call("snapshot", { mission_id }),
  });
  compare("snapshot at 100,000 events", snapshot.long, "at 100", snapshot.short);
}
