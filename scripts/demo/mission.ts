import { join } from "node:path";
import type { Lesson } from "../../src/domain/missions/lesson.ts";
import type { Snapshot } from "../../src/domain/missions/snapshot.ts";
import { statIfPresent } from "../../src/platform/files.ts";
import type { JsonObject } from "../../src/platform/json.ts";
import type { Launch } from "../../src/platform/program.ts";
import { connect } from "../driver/client.ts";
import { authorisedMission, follow } from "../driver/missions.ts";
import type { Site } from "../driver/site.ts";
import { heading, say, show } from "./narration.ts";

const APPROVED = "November report\nRevenue rose by 4%.\n";

export async function missionStory(site: Site, descriptor: Launch): Promise<void> {
  const published = join(site.folder, "report.txt");
  const look = (): JsonObject => {
    const size = statIfPresent(published)?.size;
    return { value: size === undefined ? "draft" : "published", evidence: `report.txt holds ${size ?? "no"} bytes` };
  };
  const read = (): JsonObject => {
    const text = Deno.readTextFileSync(published);
    const evidence = `read ${text.length} bytes; ${APPROVED.length} were approved`;
    return { value: text === APPROVED ? "accepted" : "needs-work", evidence };
  };

  heading("Missions, for work with stages: publish a report, across a crash");
  const first = await connect(descriptor);
  let snapshot = await authorisedMission(first, "report-november");
  show("The editor requests it, and the publisher sees the draft", snapshot.decision, "act");
  await follow(first, snapshot);
  Deno.writeTextFileSync(published, APPROVED.slice(0, 16));
  await first.kill();

  await using session = await connect(descriptor);
  snapshot = await session.call<Snapshot>("snapshot", { mission_id: "report-november" });
  show("begin, half the file is written, kill -9, restart", snapshot.decision, "reconcile");
  snapshot = await follow(session, snapshot, { outcome: "unknown" }, look());
  show("The publisher looks instead of repeating: the file is there", snapshot.needs?.fact, "receipt");
  snapshot = await follow(session, snapshot, read());
  show(`The reader compares: ${snapshot.observer_evidence}`, snapshot.decision, "repair");

  snapshot = await follow(session, snapshot);
  Deno.writeTextFileSync(published, APPROVED);
  snapshot = await follow(session, snapshot, { outcome: "ok" }, look());
  snapshot = await follow(session, snapshot, read());
  show("The publisher repairs, and the reader compares again", snapshot.decision, "complete");

  const { cases: [lesson] } = await session.call<{ cases: [Lesson] }>("lesson", {
    mission_id: "report-november",
    context: "Publishing was interrupted",
    checks: ["Compare the published bytes with the approved ones"],
  });
  say(
    `A lesson is exported with ${lesson.observations.length} observations`,
    `journal ${lesson.journal_digest.slice(0, 12)}…`,
  );
}
