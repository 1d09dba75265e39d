import { join } from "node:path";
import { adapterStory } from "./demo/adapter.ts";
import { governanceStory } from "./demo/governance.ts";
import { missionStory } from "./demo/mission.ts";
import { heading, say } from "./demo/narration.ts";
import { tamperStory } from "./demo/tamper.ts";
import { taskStory } from "./demo/task.ts";
import { Site } from "./driver/site.ts";
import { buildPackage } from "./release/stages.ts";

const folder = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "packr-demo-" }));
try {
  heading("Release");
  const site = new Site(folder, await buildPackage(join(folder, "dist"), "portable"));
  const descriptor = await site.register();
  say("Built the portable package and registered it", `catalog ${site.catalogDigest.slice(0, 12)}…`);
  await taskStory(site, descriptor);
  await missionStory(site, descriptor);
  await governanceStory(descriptor);
  await adapterStory(site);
  await tamperStory(site, descriptor);
} finally {
  Deno.removeSync(folder, { recursive: true });
}
