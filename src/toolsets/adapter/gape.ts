import * as z from "zod";
import { identifier } from "../../platform/schemas.ts";
import type { Tool } from "../../tools/tool.ts";
import type { ToolContext } from "../context.ts";
import { defineOperation } from "./define_operation.ts";

const validateSnapshot = defineOperation({
  name: "vibepackr.gape.validate_snapshot",
  description: "How a registered architecture snapshot drifted from its source.",
  request: z.strictObject({ input_id: identifier.describe("A snapshot's ID") }),
  needs: { inputs: { input_id: "GAPE_SNAPSHOT_R1" }, sourceScope: true },
  work: async (_, { inputs, sourceScope }) =>
    (await import("../../adapters/gape/validation.ts")).validateSnapshot(inputs.input_id, sourceScope),
});

const compare = defineOperation({
  name: "vibepackr.gape.compare",
  description: "Compare two registered snapshots: files, components, dependencies, edges, interfaces, new cycles.",
  request: z.strictObject({
    before_input_id: identifier.describe("The older snapshot"),
    after_input_id: identifier.describe("The newer one"),
  }),
  needs: { inputs: { before_input_id: "GAPE_SNAPSHOT_R1", after_input_id: "GAPE_SNAPSHOT_R1" } },
  work: async (_, { inputs }) =>
    (await import("../../adapters/gape/comparison.ts")).compareInputs(inputs.before_input_id, inputs.after_input_id),
});

export const gapeTools: Tool<ToolContext>[] = [validateSnapshot, compare];
