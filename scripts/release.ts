import { join, resolve } from "node:path";
import { defineCommand, oneOf, UsageError } from "../src/cli/command.ts";
import { statIfPresent } from "../src/platform/files.ts";
import { prettyJson } from "../src/platform/text.ts";
import type { Build } from "./release/package.ts";
import { REPOSITORY } from "./release/registry.ts";
import { buildSourceMaps, SOURCE_MAPS_FILE } from "./release/source_maps.ts";
import { compileStage, packageStage } from "./release/stages.ts";
import { TARGETS } from "./release/targets.ts";
import { runTask } from "./task.ts";

const OFFLINE_ADVICE = `
Each native target needs Deno's base runtime, which the compiler downloads. At an offline site, fetch
denort-<target>.zip for the compiler's version from Deno's release page on a connected machine, and put it in
<DENO_DIR>/dl/release/v<version>/ ("deno info" prints DENO_DIR). The portable package needs no runtime.`;

function readBuilds(path: string, chosen: string[] | undefined): Record<string, Build> {
  const builds: Record<string, Build> = statIfPresent(path) ? JSON.parse(Deno.readTextFileSync(path)) : {};
  const targets = chosen ?? Object.keys(builds);
  if (targets.length === 0 || targets.some((target) => !builds[target])) {
    throw new UsageError(`${path} does not list every chosen target: run --stage compile for them first`);
  }
  return Object.fromEntries(targets.map((target) => [target, builds[target] as Build]));
}

await runTask(
  "release",
  defineCommand({
    options: {
      "target": { value: "T", multiple: true, help: `Repeatable; default all of: ${TARGETS.join(", ")}` },
      "out": { value: "DIR", help: "Where to write (default dist)" },
      "stage": {
        value: "STAGE",
        help: "compile stops before the catalogs; package goes on from the executables as they are",
      },
      "repository": {
        value: "OWNER/NAME",
        help: "The GitHub repository that publishes: names it in the npm tarball, and writes server.json",
      },
      "test-build": { help: "Mark the build as not for production, and accept an older compiler" },
    },
    example: "--target x86_64-unknown-linux-gnu",
    async run(values) {
      const chosen = values.target && [...new Set(values.target.map((target) => oneOf("--target", target, TARGETS)))];
      const stage = values.stage && oneOf("--stage", values.stage, ["compile", "package"]);
      const { repository } = values;
      if (repository !== undefined && !REPOSITORY.test(repository)) {
        throw new UsageError("--repository takes OWNER/NAME, as in the repository's address on GitHub");
      }
      const out = resolve(values.out ?? "dist");
      const buildsPath = join(out, "BUILD.json");
      const { builds, failures } = stage === "package"
        ? { builds: readBuilds(buildsPath, chosen), failures: {} }
        : await compileStage(out, chosen ?? TARGETS, values["test-build"] ?? false);
      if (stage !== "package") {
        Deno.writeTextFileSync(buildsPath, prettyJson(builds));
        Deno.writeTextFileSync(join(out, SOURCE_MAPS_FILE), JSON.stringify(await buildSourceMaps()));
      }
      if (stage !== "compile") await packageStage(out, builds, repository);

      for (const target of Object.keys(builds)) {
        console.log(`${stage === "compile" ? "compiled" : "packaged"} ${join(out, target)}`);
      }
      for (const [target, why] of Object.entries(failures)) {
        console.error(`FAILED ${target}: ${why.slice(why.indexOf("error:")).replace(/\s+/g, " ")}`);
      }
      if (Object.keys(failures).length === 0) return 0;
      console.error(OFFLINE_ADVICE);
      return 1;
    },
  }),
);
