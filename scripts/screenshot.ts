// Plays a short story through the real program, and photographs its report for the documentation.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launchOf } from "../src/platform/program.ts";
import { launchChromium } from "./driver/chromium.ts";
import { runToEnd } from "./driver/command.ts";
import { playTeamStory } from "./driver/team_story.ts";
import { PROJECT_ROOT } from "./project.ts";
import { buildPackage } from "./release/stages.ts";

const folder = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "packr-" }));
try {
  const program = await buildPackage(folder, "portable");
  const [where, report] = [["--workspace", join(folder, "web-team")], join(folder, "report.html")];
  await playTeamStory({ program, where, project: join(folder, "shop"), say: (text) => text });
  const { code, stderr } = await runToEnd(launchOf(program, ["report", "--out", report, ...where]));
  if (code !== 0) throw new Error(stderr);

  await using browser = await launchChromium();
  const page = await browser.newPage({ viewport: { width: 1100, height: 1440 }, colorScheme: "light" });
  await page.goto(pathToFileURL(report).href);
  await page.screenshot({ path: join(PROJECT_ROOT, "docs", "report.png") });
} finally {
  Deno.removeSync(folder, { recursive: true });
}
