import * as z from "zod";
import { identifier } from "../../platform/schemas.ts";
import type { Tool } from "../../tools/tool.ts";
import type { ToolContext } from "../context.ts";
import { defineOperation } from "./define_operation.ts";

const DESCRIPTIONS = {
  analyze: "Judge each operation of a registered API or tool set: effect, retry safety, auth, approval and blockers.",
  discover: "A registered request's interface type, operations and auth schemes.",
  normalize: "A registered request's canonical form and digest.",
  validate: "Check a registered request; findings have pointer and fix.",
  prepare: "Write MCP tool definitions to a private folder, for review only: none may run.",
  status: "A request's candidate folder: NOT_PREPARED, PREPARED or MODIFIED.",
};

export const integrationTools: Tool<ToolContext>[] = (Object.keys(DESCRIPTIONS) as (keyof typeof DESCRIPTIONS)[])
  .map((step) =>
    defineOperation({
      name: step === "analyze" ? "vibepackr.sdk.analyze" : `vibepackr.integration_helper.${step}`,
      description: DESCRIPTIONS[step],
      request: z.strictObject({ input_id: identifier.describe("A request's ID") }),
      needs: { inputs: { input_id: "HELPER_REQUEST_V2" } },
      async work(_, { inputs, stateDirectory }) {
        const work = await import("../../adapters/integration/steps.ts");
        return work[step](work.readIntegration(inputs.input_id), stateDirectory);
      },
    })
  );
