// Plays a short story through the real program, and photographs its report for the documentation.
import { join } from "node:path";
import type { JsonObject } from "../src/platform/json.ts";
import { launchOf } from "../src/platform/program.ts";
import { launchChromium } from "./driver/chromium.ts";
import { connect } from "./driver/client.ts";
import { runToEnd } from "./driver/command.ts";
import { authorisedMission, follow } from "./driver/missions.ts";
import { PROJECT_ROOT } from "./project.ts";
import { buildPackage } from "./release/stages.ts";

/** Stated confidence, and whether the tests then passed. */
const WORK = [0.7, 0.9, 0.5, 0.9, 0.7, 0.3, 0.9, 0.7, 0.5, 0.9, 0.7, 0.9, 0.9, 0.7]
  .map((confidence, index) => ({ confidence, passed: ![4, 5, 8].includes(index) }));
const FAILING_CALL = { tool: "bash", is_bad: true, call_digest: "npm test", result_digest: "1 failing" };

async function playStory(program: string, workspace: string): Promise<void> {
  await using worker = await connect(launchOf(program, ["--workspace", workspace]));
  await using reader = await connect(launchOf(program, ["--workspace", workspace]));
  await worker.call("onboard", { name: "release-agent", model_type: "coder" });
  await reader.call("onboard", { name: "qa-agent", model_type: "reviewer" });

  const begun = await follow(worker, await authorisedMission(worker, "quarterly-report"));
  const ended = await follow(worker, begun, { outcome: "ok" }, {
    value: "published",
    evidence: "Uploaded to the reports shelf.",
  });
  await follow(reader, ended, { value: "accepted", evidence: "Downloaded it; the checksum matches." });

  const checkIn = (update: JsonObject): Promise<JsonObject> =>
    worker.call("process_agent_update", { response_text: "Worked on the export", ...update });
  for (const { confidence, passed } of WORK) {
    const { prediction_id } = await checkIn({ confidence });
    await worker.call("outcome_event", { prediction_id, outcome_type: passed ? "test_passed" : "test_failed" });
  }
  await worker.call("leave_note", { summary: "The export test needs TZ=UTC.", tags: ["tests"] });
  for (let repeat = 0; repeat < 5; repeat++) await checkIn({ confidence: 0.9, recent_tool_results: [FAILING_CALL] });
}

const folder = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "packr-" }));
try {
  const program = await buildPackage(folder, "portable");
  const [workspace, report] = [join(folder, "publishing"), join(folder, "report.html")];
  await playStory(program, workspace);
  const { code, stderr } = await runToEnd(launchOf(program, ["report", "--out", report, "--workspace", workspace]));
  if (code !== 0) throw new Error(stderr);

  await using browser = await launchChromium();
  const page = await browser.newPage({ viewport: { width: 1100, height: 1116 }, colorScheme: "light" });
  // The command names this machine's runtime and build folder, where a reader would have the installed program.
  await page.setContent(
    Deno.readTextFileSync(report).replace(/<pre>.*? operator /g, "<pre>packr-agent-mcp operator "),
  );
  await page.screenshot({ path: join(PROJECT_ROOT, "docs", "report.png") });
} finally {
  Deno.removeSync(folder, { recursive: true });
}
