// Has the program store something of every kind, and keeps that store as the fixture of its format. Run it whenever an
// unreleased format changes. A released format's fixture must stay as that release wrote it.
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { databasePathOf } from "../src/config/state_directory.ts";
import { sha256 } from "../src/platform/digest.ts";
import { launchOf } from "../src/platform/program.ts";
import { prettyJson } from "../src/platform/text.ts";
import { connect } from "./driver/client.ts";
import { runToEnd } from "./driver/command.ts";
import { HookedAgent } from "./driver/hooked_agent.ts";
import { Site, writePrivate } from "./driver/site.ts";
import { playTeamStory } from "./driver/team_story.ts";
import { PROJECT_ROOT } from "./project.ts";
import { buildPackage } from "./release/stages.ts";

// The record holds this path, and the usual temporary folder may be under somebody's home.
const folder = Deno.makeTempDirSync({ dir: "/tmp", prefix: "packr-" });
try {
  const program = await buildPackage(folder, "portable");
  const site = new Site(join(folder, "site"), program);
  site.addInput("empty", "{}");
  const { registration, ...server } = await site.register();
  const where = ["--registration", registration, "--registration-sha256", sha256(Deno.readFileSync(registration))];
  const project = join(folder, "shop");
  const run = async (...args: string[]): Promise<string> => {
    const { code, stdout, stderr } = await runToEnd(launchOf(program, [...args, ...where]));
    if (code !== 0) throw new Error(stderr);
    return stdout;
  };

  await playTeamStory({ program, where, project, say: (text) => text });
  // What follows is what the team's story lacks.
  const deploys = async (): Promise<string[]> => (await run("operations", "list")).match(/once:\S+/g) ?? [];
  const [inDoubt = ""] = await deploys();
  await run("operations", "resolve", inDoubt, "--outcome", "happened", "--note", "The site is up.");
  {
    await using session = await connect(server);
    await session.send("vibepackr.sdk.analyze", site.envelope("recorded", { input_id: "empty" }));
    const deployer = new HookedAgent(session, launchOf(program, ["hook", ...where]), project);
    await deployer.start("deployer");
    await deployer.shell("./deploy.sh staging", 0);
    await run("operations", "allow", (await deploys()).find((ref) => ref !== inDoubt) ?? "");
    await deployer.shell("./deploy.sh preview", 1);
    await deployer.shell("./deploy.sh staging");
  }
  await run("mission", "add", "Drop the old export", "--id", "dropped");
  await run("mission", "cancel", "dropped", "--note", "It is still in use.");

  await run("mission", "amend", "announce", "--details", "Name the new button.");
  const leaked = writePrivate(join(folder, "leaked.txt"), "Round half up");
  await run("journal", "redact", "--text-file", leaked, "--note", "A trade secret.");

  const events = (await run("journal", "export")).trim().split("\n");
  const events_digest = sha256(events.map((line) => (JSON.parse(line) as { digest: string }).digest).join(""));
  const database = new DatabaseSync(databasePathOf(site.workspace));
  const { format } = database.prepare("select max(version) as format from migrations").get() as { format: number };
  database.prepare("vacuum into ?").run(join(folder, "fixture.db"));
  database.close();
  const stem = join(PROJECT_ROOT, "tests", "fixtures", `format_${format}`);
  Deno.writeFileSync(`${stem}.db`, Deno.readFileSync(join(folder, "fixture.db")));
  Deno.writeTextFileSync(`${stem}.json`, prettyJson({ events: events.length, events_digest }));
  console.log(`Wrote ${stem}.db, with ${events.length} events`);
} finally {
  Deno.removeSync(folder, { recursive: true });
}
