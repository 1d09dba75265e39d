import { MAX_DOCUMENT_BYTES } from "../../platform/files.ts";
import { Buffer } from "node:buffer";
import { isAbsolute } from "node:path";
import * as z from "zod";
import { digestOfJson } from "../../platform/digest.ts";
import { Refusal } from "../../platform/refusal.ts";
import { sha256Hex } from "../../platform/schemas.ts";
import { jsonBytes } from "../../platform/text.ts";
import { parseDocument } from "../../config/documents.ts";
import type { Dependency } from "./manifests/manifest.ts";

const SCHEMA_VERSION = "packr.gape.snapshot.r1";

/**
 * Raise this whenever an unchanged tree would give other components, dependencies, edges, interfaces or warnings.
 * Snapshots of other readers are then judged by their files alone. So which files a scan lists, their order and
 * `files_digest` must stay as they are.
 */
export const READERS_VERSION = 3;

/** The length of a digest in the file index: 48 bits, in base64url. */
export const SHORT_DIGEST_CHARS = 8;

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
/** `digests` holds one short digest for each name, with nothing between them. */
const listedFolder = z.strictObject({ path: text, names: z.array(text), digests: text }).refine(
  ({ names, digests }) => digests.length === names.length * SHORT_DIGEST_CHARS,
  "must hold one digest for each name",
);
const summedFolder = z.strictObject({ path: text, digest: text });
const fileIndex = z.discriminatedUnion("detail", [
  z.strictObject({ detail: z.literal("file"), digest: sha256Hex, folders: z.array(listedFolder) }),
  z.strictObject({ detail: z.literal("folder"), digest: sha256Hex, folders: z.array(summedFolder) }),
]);
const snapshot = z.strictObject({
  schema_version: z.literal(SCHEMA_VERSION),
  root: text.max(4096).refine((path) => isAbsolute(path) && !path.includes("\0"), "must be an absolute path"),
  readers: z.int().positive().optional(),
  components: z.array(component),
  warnings: z.array(warning),
  files: fileIndex.optional(),
  digest: sha256Hex,
});

export type Edge = z.output<typeof edge>;
export type InterfaceFile = z.output<typeof interfaceFile>;
export type Warning = z.output<typeof warning>;
export type Component = z.output<typeof component>;
export type Snapshot = z.output<typeof snapshot>;
export type ListedFolder = z.output<typeof listedFolder>;
export type FileIndex = z.output<typeof fileIndex>;
/** What a snapshot says of a tree, wherever that lies. */
export type Description = Pick<Snapshot, "readers" | "components" | "warnings" | "files">;
/** The smallest thing whose change a snapshot can name. */
export type FileDetail = FileIndex["detail"] | "component";
export type Counts = Record<"components" | "dependencies" | "edges" | "interfaces" | "files" | "warnings", number>;

/** The first readers wrote no version. */
export function readersOf({ readers }: Description): number {
  return readers ?? 1;
}

export function fileDetailOf({ files }: Description): FileDetail {
  return files?.detail ?? "component";
}

/** Keeps the first of `indexes` with which the snapshot fits its limit, or none. */
export function snapshotWithDigest(
  root: string,
  { components, warnings }: Description,
  indexes: Iterable<FileIndex>,
): Snapshot {
  const bare = { schema_version: SCHEMA_VERSION, root, readers: READERS_VERSION, components, warnings } as const;
  for (const files of indexes) {
    const body = { ...bare, files };
    // Any digest is as long as the real one, and the file ends in a line break.
    if (jsonBytes({ ...body, digest: files.digest }) + 1 > MAX_DOCUMENT_BYTES) continue;
    return { ...body, digest: digestOfJson(body) };
  }
  return { ...bare, digest: digestOfJson(bare) };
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

export function countsOf({ components, warnings }: Description): Counts {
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
