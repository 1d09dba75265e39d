import { join } from "node:path";
import { adapterStory } from "./demo/adapter.ts";
import { checksStory } from "./demo/checks.ts";
import { governanceStory } from "./demo/governance.ts";
import { missionStory } from "./demo/mission.ts";
import { tamperStory } from "./demo/tamper.ts";
import { taskStory } from "./demo/task.ts";
import { Site } from "./driver/site.ts";
import { buildPackage } from "./release/stages.ts";

const folder = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "packr-demo-" }));
try {
  const site = new Site(folder, await buildPackage(join(folder, "dist"), "portable"));
  const descriptor = await site.register();
  await checksStory(site, descriptor);
  await taskStory(site, descriptor);
  await missionStory(site, descriptor);
  await governanceStory(descriptor);
  await adapterStory(site);
  await tamperStory(site, descriptor);
} finally {
  Deno.removeSync(folder, { recursive: true });
}
