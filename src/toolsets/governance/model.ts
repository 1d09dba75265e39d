import * as z from "zod";
import { askModel } from "../../adapters/models/ask_model.ts";
import { prose } from "../../platform/schemas.ts";
import { READS } from "../../tools/tool.ts";
import { governanceTool } from "./define_tool.ts";

export const callModel = governanceTool({
  name: "call_model",
  description: "Ask a second model: the administrator's, else the host's.",
  annotations: { ...READS, idempotentHint: false, openWorldHint: true },
  input: {
    prompt: prose(200_000).describe("The question, with all its context"),
    max_tokens: z.int().min(1).max(32_768).default(1024).describe("Longest answer"),
    temperature: z.number().min(0).max(2).optional().describe("Higher is more varied"),
  },
  output: {
    response: z.string(),
    model_used: z.string(),
    routed_via: z.enum(["endpoint", "sampling"]),
    truncated: z.boolean(),
    finish_reason: z.string().optional(),
    warning: z.string().optional(),
  },
  async run(prompt, call) {
    // No identity is needed, but a bad proof is refused before anything is sent.
    await call.anyone("read", () => Promise.resolve());
    const { host, setup } = call.context;
    return await askModel(prompt, setup.settings.model, host);
  },
});
