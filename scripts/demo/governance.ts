import type { Standing } from "../../src/workflows/verdicts/standing.ts";
import type { Snapshot } from "../../src/domain/missions/snapshot.ts";
import type { Launch } from "../../src/platform/program.ts";
import type { ErrorBody } from "../../src/platform/refusal.ts";
import { connect } from "../driver/client.ts";
import { authorisedMission, follow } from "../driver/missions.ts";
import { heading, say, show } from "./narration.ts";

const CONDITION = "Compare the bytes before claiming success";

export async function governanceStory(descriptor: Launch): Promise<void> {
  heading("Governance: claims set against an observer's receipts");
  await using worker = await connect(descriptor);
  await using reader = await connect(descriptor);
  await worker.call("onboard", { name: "publisher" });
  await reader.call("onboard", { name: "reader" });
  let snapshot = await authorisedMission(worker, "report-december");
  const attempt = async (value: string): Promise<string> => {
    snapshot = await follow(worker, await follow(worker, snapshot), { outcome: "ok" }, {
      value: "published",
      evidence: "Uploaded.",
    });
    await worker.call("process_agent_update", { response_text: "Published it.", confidence: 0.95 });
    snapshot = await follow(reader, snapshot, { value, evidence: `Compared the bytes: ${value}.` });
    return (await worker.call<Standing>("get_governance_metrics")).verdict;
  };
  const verdicts: string[] = [];
  while (verdicts.length < 5) verdicts.push(await attempt("needs-work"));
  show(
    "It claims success at 0.95; the reader says needs-work, five times",
    verdicts.join(" "),
    "proceed guide guide guide pause",
  );

  const { mission_id, revision, suggested_events: events } = snapshot;
  const { body } = await worker.send<{ error?: ErrorBody }>("record", { mission_id, revision, events });
  show("Its next begin", body.error?.code, "AGENT_PAUSED");

  const { session_id } = await worker.call("request_dialectic_review", { reason: "I have found my mistake." });
  await worker.call("submit_thesis", { session_id, root_cause: "I never checked.", proposed_conditions: [CONDITION] });
  await reader.call("submit_antithesis", { session_id, reasoning: "That explains all five." });
  for (const side of [reader, worker]) await side.call("submit_synthesis", { session_id, agrees: true });
  say(
    "A review resumes it, with a condition",
    (await worker.call<Standing>("get_governance_metrics")).conditions.join(),
  );

  await attempt("accepted");
  const { decision, verification } = await worker.call<Snapshot>("snapshot", { mission_id });
  show("It repairs, and the reader accepts", `${decision}, ${verification}`, "complete, independent");
}
