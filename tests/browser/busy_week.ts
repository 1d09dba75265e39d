import { join } from "node:path";
import { HookedAgent } from "../../scripts/driver/hooked_agent.ts";
import { launchOf } from "../../src/platform/program.ts";
import { agentOn } from "../support/governance.ts";
import { cliJson, openWorkspace, program } from "../support/program.ts";
import { teamWorkspace } from "../support/report.ts";
import { tasksOn } from "../support/tasks.ts";

/** The team's story, and after the time `midweek` much more that needs a person. */
export async function busyWeek() {
  const { where, project } = await teamWorkspace();
  const midweek = new Date().toISOString();
  await using session = await openWorkspace(where[1]);

  const mender = new HookedAgent(session, launchOf(program(), ["hook", ...where]), project);
  await mender.start("mender");
  await mender.call("task", { action: "start", mission_id: "cart", title: "Mend the cart", reviewer: "person" });
  Deno.writeTextFileSync(join(project, "cart.ts"), "// Half mended");
  await mender.shell("npm test", 1);
  await mender.call("task", { action: "finish", summary: "One test still fails." });
  await cliJson("mission", "reject", "release-notes", ...where);
  await cliJson("mission", "accept", "prices", ...where);
  await cliJson("agent", "pause", "qa", "--reason", "Wait for me", ...where);

  for (let number = 1; number <= 5; number++) await (await agentOn(session, `looper ${number}`)).loop();
  const boaster = await agentOn(session, "boaster");
  while (await boaster.standing() !== "pause") {
    const { prediction_id } = await boaster.checkIn({ confidence: 1 });
    await boaster.call("outcome_event", { prediction_id, outcome_type: "task_failed" });
  }

  const [clerk, sibling] = [await agentOn(session, "clerk"), await agentOn(session, "sibling")];
  const tasks = tasksOn(clerk);
  for (let number = 1; number <= 4; number++) {
    await tasks.start({ title: `Ask the clerk about letter ${number}`, reviewer: "person" });
    await tasks.finish({ summary: "Written" });
  }
  await tasks.start({ mission_id: "labels", title: "Print labels", reviewer: "self" });
  await tasks.finish({ summary: "Printed" });
  await tasksOn(sibling).review({ mission_id: "labels", accepted: true, text: "They look right" });
  await tasks.start({ mission_id: "left", title: "Left half done" });
  await clerk.call("leave_note", { summary: "The “Zürich” office doesn’t ship to Große Straße" });
  for (let number = 1; number <= 40; number++) await clerk.call("leave_note", { summary: `Finding ${number}` });
  return { where, midweek };
}
