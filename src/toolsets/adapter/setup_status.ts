import * as z from "zod";
import { succeeded } from "../../domain/operations/results.ts";
import type { JsonObject } from "../../platform/json.ts";
import { TARGET, VERSION } from "../../platform/program.ts";
import { READS, TOOL_GROUPS, toolsFor } from "../../tools/tool.ts";
import type { ToolContext } from "../context.ts";
import { answered, callSchemaWith, checkAddressee, referenceIn, refused, resultSchema } from "./envelope.ts";

const NOT_JOURNALLED = { state: "NOT_JOURNALLED" };

function statusOf({ setup: { registration }, release, offered }: ToolContext): JsonObject {
  const toolsIn = (group: string): string[] => offered.filter((tool) => tool.group === group).map(({ name }) => name);
  return {
    setup_state: registration ? "REGISTERED" : "NOT_REGISTERED",
    version: VERSION,
    target: TARGET,
    identity: release ? "verified" : "unverified",
    test_build: release?.catalog.test_build ?? null,
    release_catalog_digest: release?.catalogDigest ?? null,
    workspace_id: registration?.workspace_id ?? null,
    input_ids: Object.keys(registration?.inputs ?? {}),
    tool_ids: Object.fromEntries(TOOL_GROUPS.map((group) => [group, toolsIn(group)])),
    control_plane_configured: Boolean(registration?.control_plane_socket),
  };
}

export const setupStatus = toolsFor<ToolContext>()({
  name: "vibepackr.setup.status",
  description:
    "Send {}. Gives the release_catalog_digest, workspace_id and input IDs for other vibepackr tools. Resending their operation_ref replays its result, and never runs it again.",
  annotations: READS,
  input: callSchemaWith(z.strictObject({})).partial(),
  output: resultSchema,
  run(call, context) {
    checkAddressee(call, context);
    const result = succeeded(statusOf(context));
    return answered(call.operation_ref ?? null, { result, reconciliation: NOT_JOURNALLED });
  },
  refuse: (refusal, args) => Promise.resolve(refused(referenceIn(args), refusal, NOT_JOURNALLED)),
});
