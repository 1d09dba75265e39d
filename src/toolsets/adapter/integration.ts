import * as z from "zod";
import { identifier } from "../../platform/schemas.ts";
import type { Tool } from "../../tools/tool.ts";
import type { ToolContext } from "../context.ts";
import { defineOperation } from "./define_operation.ts";

const DESCRIPTIONS = {
  analyze: "Judge a registered API or tool set: per operation its effect, retry safety, auth, approval and blockers.",
  discover: "List a registered request's interface type, operations and auth schemes.",
  normalize: "Give a registered request's canonical form and its digest.",
  validate: "Check a registered request: valid, and findings with pointer and fix.",
  prepare: "Write a private folder of MCP tool definitions for review. It grants no authority to run them.",
  status: "Whether a request's candidate folder is NOT_PREPARED, PREPARED or MODIFIED.",
};

export const integrationTools: Tool<ToolContext>[] = (Object.keys(DESCRIPTIONS) as (keyof typeof DESCRIPTIONS)[])
  .map((step) =>
    defineOperation({
      name: step === "analyze" ? "vibepackr.sdk.analyze" : `vibepackr.integration_helper.${step}`,
      description: DESCRIPTIONS[step],
      request: z.strictObject({ input_id: identifier.describe("A registered request") }),
      needs: { inputs: { input_id: "HELPER_REQUEST_V2" } },
      async work(_, { inputs, stateDirectory }) {
        const work = await import("../../adapters/integration/steps.ts");
        return work[step](work.readIntegration(inputs.input_id), stateDirectory);
      },
    })
  );
