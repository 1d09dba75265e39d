import { MAX_DOCUMENT_BYTES } from "../../platform/files.ts";
import { Buffer } from "node:buffer";
import { isAbsolute } from "node:path";
import * as z from "zod";
import { digestOfJson } from "../../platform/digest.ts";
import { Refusal } from "../../platform/refusal.ts";
import { sha256Hex } from "../../platform/schemas.ts";
import { parseDocument } from "../../config/documents.ts";
import type { Dependency } from "./manifests/manifest.ts";

const SCHEMA_VERSION = "packr.gape.snapshot.r1";

/** How every snapshot file begins. */
export const SNAPSHOT_OPENING = `{"schema_version":"${SCHEMA_VERSION}"`;

const text = z.string().refine((value) => value.isWellFormed(), "must be well-formed Unicode");
const dependency: z.ZodType<Dependency> = z.strictObject({ ecosystem: text, name: text, scope: text, version: text });
const edge = z.strictObject({ to: text, kind: text });
const interfaceFile = z.strictObject({ path: text, kind: z.enum(["openapi", "proto", "graphql"]), digest: sha256Hex });
const warning = z.strictObject({ path: text, code: text, message: text });
const component = z.strictObject({
  id: text,
  name: text,
  runtime: text,
  manifests: z.array(text),
  dependencies: z.array(dependency),
  edges: z.array(edge),
  interfaces: z.array(interfaceFile),
  file_count: z.int().nonnegative(),
  files_digest: sha256Hex,
});
const snapshot = z.strictObject({
  schema_version: z.literal(SCHEMA_VERSION),
  root: text.max(4096).refine((path) => isAbsolute(path) && !path.includes("\0"), "must be an absolute path"),
  components: z.array(component),
  warnings: z.array(warning),
  digest: sha256Hex,
});

export type Edge = z.output<typeof edge>;
export type InterfaceFile = z.output<typeof interfaceFile>;
export type Warning = z.output<typeof warning>;
export type Component = z.output<typeof component>;
export type Snapshot = z.output<typeof snapshot>;
export type Counts = Record<"components" | "dependencies" | "edges" | "interfaces" | "files" | "warnings", number>;

export function snapshotWithDigest(root: string, components: Component[], warnings: Warning[]): Snapshot {
  const body = { schema_version: SCHEMA_VERSION, root, components, warnings } as const;
  return { ...body, digest: digestOfJson(body) };
}

export function snapshotText(value: Snapshot): string {
  const json = JSON.stringify(value) + "\n";
  const size = Buffer.byteLength(json);
  if (size <= MAX_DOCUMENT_BYTES) return json;
  throw new Refusal("RESULT_TOO_LARGE", `The snapshot would hold ${size} bytes; the limit is ${MAX_DOCUMENT_BYTES}`, {
    next_action: "Snapshot the subfolders one by one, or list generated and vendored folders in .gitignore.",
  });
}

export function parseSnapshot(bytes: Uint8Array, name: string = "snapshot"): Snapshot {
  const { digest, ...body } = parseDocument(name, bytes, snapshot, "INVALID_INPUT");
  if (digestOfJson(body) !== digest) throw new Refusal("INVALID_INPUT", `The ${name} does not match its own digest`);
  return { ...body, digest };
}

export function countsOf({ components, warnings }: Snapshot): Counts {
  const sum = (count: (one: Component) => number): number => components.reduce((total, one) => total + count(one), 0);
  return {
    components: components.length,
    dependencies: sum((one) => one.dependencies.length),
    edges: sum((one) => one.edges.length),
    interfaces: sum((one) => one.interfaces.length),
    files: sum((one) => one.file_count),
    warnings: warnings.length,
  };
}
