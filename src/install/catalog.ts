import * as z from "zod";
import type { ListedTool } from "../tools/listing.ts";

export const CATALOG_FILE = "catalog.json";
export const CATALOG_DIGEST_FILE = "catalog.sha256";
export const CHECKSUMS_FILE = "SHA256SUMS";

/** Digests by file name, from the format of `sha256sum`. */
export function parseChecksums(text: string): Map<string, string> {
  const lines = [...text.matchAll(/^(\w{64}) {2}(.+)$/gm)];
  return new Map(lines.map(([, digest, name]) => [name as string, digest as string]));
}

export const catalogSchema = z.object({
  schema_version: z.literal("packr.agent-mcp.catalog.v1"),
  version: z.string(),
  target: z.string(),
  os: z.string(),
  cpu: z.string(),
  runtime_version: z.string(),
  test_build: z.boolean(),
  executable: z.object({ name: z.string(), size: z.int(), sha256: z.string() }),
  protocol_versions: z.array(z.string()),
  tools: z.array(z.object({ id: z.string(), group: z.string(), schema_digest: z.string() })),
});

export type Catalog = z.output<typeof catalogSchema>;

/** Reads a target triple such as `aarch64-apple-darwin`. */
export function platformOf(target: string): { os: string; cpu: string } {
  if (target === "portable") return { os: "any", cpu: "any" };
  const [cpu = "", , os = ""] = target.split("-");
  return { os, cpu };
}

export function catalogEntries(tools: readonly ListedTool[]): Catalog["tools"] {
  return tools.map(({ name, group, schema_digest }) => ({ id: name, group, schema_digest }));
}
