import * as z from "zod";
import { MAX_DOCUMENT_BYTES, readBounded } from "../platform/files.ts";
import { absolutePath, identifier } from "../platform/schemas.ts";
import { TOOL_GROUPS } from "../tools/tool.ts";
import { parseDocument } from "./documents.ts";
import { DEFAULT_POLICY, type Policy, policyOf, PRESETS } from "./policy.ts";

const threshold = z.number().positive().max(1_000_000).optional();
const thresholds = Object.fromEntries(Object.keys(DEFAULT_POLICY).map((name) => [name, threshold]));

const policySchema = z.strictObject({
  preset: z.enum(Object.keys(PRESETS) as (keyof typeof PRESETS)[]).optional(),
  ...thresholds as Record<keyof Policy, typeof threshold>,
}).superRefine((chosen, context) => {
  const policy = policyOf(chosen);
  for (const signal of ["overclaim", "loop"] as const) {
    const guide = policy[`${signal}_guide`];
    const pause = policy[`${signal}_pause`];
    if (guide < pause) continue;
    const message = `must be above ${signal}_guide, but ${pause} is not above ${guide}`;
    context.addIssue({ code: "custom", path: [`${signal}_pause`], message });
  }
});

function isHttpUrlWithoutLogin(text: string): boolean {
  const url = URL.parse(text);
  return url !== null && /^https?:$/.test(url.protocol) && !url.username && !url.password;
}

const modelSchema = z.strictObject({
  base_url: z.string().max(2000).refine(
    isHttpUrlWithoutLogin,
    "must be an http or https URL with no password in it, such as http://127.0.0.1:11434/v1",
  ),
  name: identifier,
  api_key_file: absolutePath.optional(),
  timeout_seconds: z.number().positive().max(600).optional(),
});

const storeSchema = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("sqlite") }),
  z.strictObject({ kind: z.literal("postgres"), url_file: absolutePath, workspace_id: identifier.optional() }),
]);

/** No defaults are filled in here, so that a registration records only what its administrator chose. */
export const settingsSchema = z.strictObject({
  tool_groups: z.array(z.enum(TOOL_GROUPS)).min(1).optional(),
  require_identity: z.boolean().optional(),
  policy: policySchema.optional(),
  model: modelSchema.optional(),
  store: storeSchema.optional(),
});

export type Settings = z.output<typeof settingsSchema>;

export function readSettings(path: string): Settings {
  const bytes = readBounded(path, MAX_DOCUMENT_BYTES, "SETTINGS_INVALID");
  return parseDocument(path, bytes, settingsSchema, "SETTINGS_INVALID");
}
