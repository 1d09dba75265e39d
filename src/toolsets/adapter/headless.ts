import { type Method, REQUESTS } from "../../adapters/headless/requests.ts";
import type { Tool } from "../../tools/tool.ts";
import type { ToolContext } from "../context.ts";
import { defineOperation } from "./define_operation.ts";

const DESCRIPTIONS: Record<Method, string> = {
  health: "Ask the registered control plane whether it is healthy. Use a new operation_ref for a new reading.",
  status: "Ask the control plane for its version and its counts of Work.",
  work_list: "List the control plane's Work references with their state.",
  work_show: "Read one Work's stage, decision and journal digest.",
};

export const headlessTools: Tool<ToolContext>[] = (Object.keys(REQUESTS) as Method[]).map((method) =>
  defineOperation({
    name: `vibepackr.headless.${method}`,
    description: DESCRIPTIONS[method],
    request: REQUESTS[method],
    needs: { socket: true },
    work: async (request, { socket }) => ({
      result: await (await import("../../adapters/headless/client.ts")).query(socket, method, request),
    }),
  })
);
