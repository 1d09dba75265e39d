import { isAbsolute } from "node:path";
import * as z from "zod";
import { jsonPath } from "./json.ts";
import type { Problem } from "./refusal.ts";
import { clip, jsonBytes, MAX_ID_CHARS } from "./text.ts";

export { MAX_ID_CHARS };

/** A caller-chosen name. It may hold any script, but nothing that a log or a terminal would act on. */
export const identifier: z.ZodString = z.string().min(1).max(MAX_ID_CHARS).refine(
  (text) => !/\p{Cc}/u.test(text) && text.trim() !== "",
  "must not be blank or hold control characters",
);

/** Bounded in bytes too: results are budgeted for three per character, and some characters take more. */
export function boundedText(maxChars: number): z.ZodString {
  return z.string().max(maxChars).refine(
    (text) => jsonBytes(text) <= 3 * maxChars + 2 || [...text].length > maxChars,
    `holds over ${3 * maxChars} bytes; shorten it`,
  );
}

export function prose(maxChars: number): z.ZodString {
  return boundedText(maxChars).refine((text) => text.trim() !== "", "must not be blank");
}

/** How a call says which agent makes it. */
export const proofText: z.ZodOptional<z.ZodString> = z.string().trim().max(500).optional();
export const proofShape = {
  client_session_id: proofText.describe("From onboard"),
  continuity_token: proofText.describe("From onboard"),
};
export type Proof = z.output<z.ZodObject<typeof proofShape>>;

/** Accepts upper case too, as PowerShell prints digests. */
export const sha256Hex: z.ZodString = z.string().trim().toLowerCase().refine(
  (text) => /^[0-9a-f]{64}$/.test(text),
  "must be a SHA-256 digest: 64 hex digits",
);

export const pathText: z.ZodString = z.string().min(1).max(4096).refine((path) => !/\p{Cc}/u.test(path), {
  error: "holds a control character; write each backslash of a Windows path twice, or use /",
});
export const absolutePath: z.ZodString = pathText.refine(isAbsolute, "must be an absolute path");

/** One problem per field, so that each unknown key is named by its own path. */
export function problemsOf(error: z.ZodError): Problem[] {
  return error.issues.flatMap((issue) =>
    issue.code === "unrecognized_keys"
      ? issue.keys.map((key) => ({ path: jsonPath([...issue.path, key]), message: "unknown key" }))
      : [{ path: jsonPath(issue.path), message: clip(issue.message, 300) }]
  );
}
