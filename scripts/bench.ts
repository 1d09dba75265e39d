import { defineCommand, oneOf } from "../src/cli/command.ts";
import { benchAudit } from "./bench/audit.ts";
import { benchBacklog } from "./bench/backlog.ts";
import { benchCalls } from "./bench/calls.ts";
import { benchChecks } from "./bench/checks.ts";
import { benchPostgres, benchSqlite } from "./bench/contention.ts";
import { benchHooks } from "./bench/hooks.ts";
import { benchKnowledge } from "./bench/knowledge.ts";
import { benchLaunch } from "./bench/launch.ts";
import { benchEventMemory, benchMemory } from "./bench/memory.ts";
import { withPeers } from "./bench/peers.ts";
import { benchReport } from "./bench/report.ts";
import { benchScale } from "./bench/scale.ts";
import { benchSnapshot } from "./bench/snapshot.ts";
import { buildPackage } from "./release/stages.ts";
import { runTask } from "./task.ts";

const PARTS = {
  launch: benchLaunch,
  hooks: benchHooks,
  calls: benchCalls,
  knowledge: benchKnowledge,
  scale: benchScale,
  backlog: benchBacklog,
  checks: benchChecks,
  audit: benchAudit,
  report: benchReport,
  memory: benchMemory,
  events: benchEventMemory,
  snapshot: benchSnapshot,
  sqlite: benchSqlite,
  postgres: benchPostgres,
};
const NAMES = Object.keys(PARTS) as (keyof typeof PARTS)[];

await runTask(
  "bench",
  defineCommand({
    options: {
      only: { value: "PART", multiple: true, help: `Repeatable; default all of: ${NAMES.join(", ")}` },
      portable: { help: "Measure the portable script, where no executable can be built" },
    },
    example: "--only launch --only calls",
    async run(values) {
      const parts = values.only?.map((name) => oneOf("--only", name, NAMES)) ?? NAMES;
      const target = values.portable ? "portable" : Deno.build.target;
      const folder = Deno.makeTempDirSync({ prefix: "packr-bench-" });
      try {
        const program = await buildPackage(folder, target).catch((error: Error) => {
          throw new Error(`${error.message}\nWhere no executable can be built, add --portable.`);
        });
        const bench = await withPeers(program, target, folder);
        console.log("| Measure | Ours | Beside | Ratio |\n| --- | --- | --- | --- |");
        for (const name of parts) await PARTS[name](bench);
      } finally {
        Deno.removeSync(folder, { recursive: true });
      }
    },
  }),
);
