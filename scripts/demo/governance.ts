import type { Standing } from "../../src/workflows/verdicts/standing.ts";
import type { TaskView } from "../../src/workflows/tasks/task_view.ts";
import type { Launch } from "../../src/platform/program.ts";
import type { ErrorBody } from "../../src/platform/refusal.ts";
import { connect } from "../driver/client.ts";
import { heading, say, show } from "./narration.ts";

const CONDITION = "Compare the bytes before claiming success";

export async function governanceStory(descriptor: Launch): Promise<void> {
  heading("Governance: claims set against a reviewer's answers");
  await using worker = await connect(descriptor);
  await using reader = await connect(descriptor);
  await worker.call("onboard", { name: "publisher" });
  await reader.call("onboard", { name: "reader" });
  const { mission_id } = await worker.call("task", { action: "add", title: "Publish the report", reviewer: "agent" });
  const attempt = async (accepted: boolean): Promise<TaskView> => {
    await worker.call("task", { action: "start", mission_id });
    await worker.call("task", { action: "finish", summary: "Published it.", confidence: 0.95 });
    return await reader.call<TaskView>("task", { action: "review", mission_id, accepted, text: "Compared the bytes." });
  };
  const verdicts: string[] = [];
  while (verdicts.length < 5) {
    await attempt(false);
    verdicts.push((await worker.call<Standing>("get_governance_metrics")).verdict);
  }
  show(
    "It claims success at 0.95; the reader says needs-work, five times",
    verdicts.join(" "),
    "proceed guide guide guide pause",
  );

  const { body } = await worker.send<{ error?: ErrorBody }>("task", { action: "start", mission_id });
  show("Its next start", body.error?.code, "AGENT_PAUSED");

  const { session_id } = await worker.call("request_dialectic_review", { reason: "I have found my mistake." });
  await worker.call("submit_thesis", { session_id, root_cause: "I never checked.", proposed_conditions: [CONDITION] });
  await reader.call("submit_antithesis", { session_id, reasoning: "That explains all five." });
  for (const side of [reader, worker]) await side.call("submit_synthesis", { session_id, agrees: true });
  say(
    "A review resumes it, with a condition",
    (await worker.call<Standing>("get_governance_metrics")).conditions.join(),
  );

  const { state, verified_by } = await attempt(true);
  show("It repairs, and the reader accepts", `${state}, verified by ${verified_by}`, "done, verified by agent");
}
