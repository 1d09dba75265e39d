import { readBounded } from "../platform/files.ts";
import { requirePrivateFile } from "../platform/private_files.ts";
import { Refusal } from "../platform/refusal.ts";
import { decodeText } from "../platform/text.ts";
import type { Settings } from "./settings.ts";

const MAX_SECRET_BYTES = 16_384;

/** Settings name a secret by the path of a private file that holds it on one line. */
export function readSecret(path: string): string {
  const bytes = readBounded(path, MAX_SECRET_BYTES, "SETTINGS_INVALID");
  requirePrivateFile(path);
  const secret = decodeText(bytes).trim();
  // Checked here, because a library that refused the value would quote it in its error.
  if (/^[^\p{Cc}]+$/u.test(secret)) return secret;
  throw new Refusal("SETTINGS_INVALID", `${path} must hold one line of text`);
}

/** The paths of all the secrets that these settings name. */
export function secretFiles({ model, store }: Settings = {}): string[] {
  const paths: string[] = [];
  if (model?.api_key_file !== undefined) paths.push(model.api_key_file);
  if (store?.kind === "postgres") paths.push(store.url_file);
  return paths;
}
