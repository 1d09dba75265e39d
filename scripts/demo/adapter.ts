import { cpSync } from "node:fs";
import { join } from "node:path";
import type { Result } from "../../src/toolsets/adapter/envelope.ts";
import type { Assessment } from "../../src/adapters/integration/analysis.ts";
import type { JsonObject } from "../../src/platform/json.ts";
import { launchOf } from "../../src/platform/program.ts";
import { connect } from "../driver/client.ts";
import { runToEnd } from "../driver/command.ts";
import type { Site } from "../driver/site.ts";
import { PROJECT_ROOT } from "../project.ts";
import { heading, show } from "./narration.ts";

export async function adapterStory(site: Site): Promise<void> {
  const [examples, shop] = [join(PROJECT_ROOT, "examples"), join(site.folder, "shop")];
  const produce = async (id: string, format: "HELPER_REQUEST_V2" | "GAPE_SNAPSHOT_R1", ...args: string[]) => {
    const out = join(site.folder, `${id}.json`);
    await runToEnd(launchOf(site.program, [...args, "--out", out]));
    site.addInput(id, Deno.readFileSync(out), format);
  };
  await produce(
    "billing",
    "HELPER_REQUEST_V2",
    "request",
    "from-openapi",
    join(examples, "billing.yaml"),
    "--id=billing",
  );
  cpSync(join(examples, "shop"), shop, { recursive: true });
  await produce("shop", "GAPE_SNAPSHOT_R1", "gape", "snapshot", shop);
  Deno.writeTextFileSync(join(shop, "compose.yaml"), "    depends_on: [web]\n", { append: true });

  heading("Adapter: approved inputs, and operations that run at most once");
  await using session = await connect(await site.register({ approved_gape_repositories: [shop] }));
  const run = (tool: string, input_id: string): Promise<Result> =>
    session.call<Result>(`vibepackr.${tool}`, site.envelope(`demo:${input_id}`, { input_id }));
  const payloadOf = (result: Result): JsonObject => result.product_result?.payload as JsonObject;

  const operations = payloadOf(await run("sdk.analyze", "billing")).operations as Assessment[];
  const unsafe = operations.filter((one) => !one.safe_to_retry).map(({ id }) => id);
  show("Which billing operation is not safe to retry?", unsafe.join(), "createInvoice");
  const { reconciliation } = await run("sdk.analyze", "billing");
  show("The same reference again", reconciliation.state, "ADAPTER_LOCAL_CACHED_RESULT_NOT_NEW_PRODUCT_EXECUTION");
  const { new_cycles } = payloadOf(await run("gape.validate_snapshot", "shop")).drift as { new_cycles: string[][] };
  show("The shop changed after its snapshot, and has a new cycle", new_cycles[0]?.join(" "), "#db #orders #web");
}
