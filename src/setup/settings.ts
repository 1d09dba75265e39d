import * as z from "zod";
import { readBounded } from "../platform/files.ts";
import { TOOL_GROUPS } from "../tools/tool.ts";
import { MAX_DOCUMENT_BYTES, parseDocument } from "./documents.ts";

/** No defaults are filled in here, so that a registration records only what its administrator chose. */
export const settingsSchema = z.strictObject({
  tool_groups: z.array(z.enum(TOOL_GROUPS)).min(1).optional(),
});

export type Settings = z.output<typeof settingsSchema>;

export function readSettings(path: string): Settings {
  const bytes = readBounded(path, MAX_DOCUMENT_BYTES, "SETTINGS_INVALID");
  return parseDocument(path, bytes, settingsSchema, "SETTINGS_INVALID");
}
