import { benchGrowth } from "./bench/growth.ts";
import { benchKnowledge } from "./bench/knowledge.ts";
import { benchSnapshot } from "./bench/snapshot.ts";
import { buildPackage } from "./release/stages.ts";

const folder = Deno.makeTempDirSync({ prefix: "packr-bench-" });
try {
  const program = await buildPackage(folder, "portable");
  console.log("| Measure | Ours | Beside | Ratio |\n| --- | --- | --- | --- |");
  await benchGrowth(program, folder);
  await benchKnowledge(program, folder);
  await benchSnapshot(program, folder);
} finally {
  Deno.removeSync(folder, { recursive: true });
}
