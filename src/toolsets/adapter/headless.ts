import { type Method, REQUESTS } from "../../adapters/headless/requests.ts";
import type { Tool } from "../../tools/tool.ts";
import type { ToolContext } from "../context.ts";
import { defineOperation } from "./define_operation.ts";

const DESCRIPTIONS: Record<Method, string> = {
  health: "The control plane's health, once per operation_ref.",
  status: "The control plane's version and counts of Work.",
  work_list: "The control plane's Work references and states.",
  work_show: "One Work's stage, decision and journal digest.",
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
