import { unescape } from "node:querystring";
import { isObject, jsonPointer } from "../../../platform/json.ts";
import { type Finding, finding, type Path } from "./findings.ts";
import { objectIn, textIn } from "./lenient_values.ts";
import { UNRESOLVED_BECAUSE } from "./structure.ts";

export const MAX_HOPS = 32;

/** A value of a document, with the path that a finding about it points to. */
export interface Located {
  value: unknown;
  path: Path;
}

export function childOf({ value, path }: Located, key: string | number): Located {
  const has = typeof value === "object" && value !== null && Object.hasOwn(value, key);
  return { value: has ? (value as Record<string, unknown>)[key] : undefined, path: [...path, key] };
}

export function refOf(value: unknown): string | undefined {
  return isObject(value) && typeof value.$ref === "string" ? value.$ref : undefined;
}

/** The keys of a local $ref; undefined for any other. */
export function keysOfRef(ref: string): string[] | undefined {
  if (ref !== "#" && !ref.startsWith("#/")) return undefined;
  return ref.split("/").slice(1).map((key) => unescape(key).replaceAll("~1", "/").replaceAll("~0", "~"));
}

/** The local $ref that `keysOfRef` reads as these keys. */
export function refTo(keys: string[]): string {
  return `#${jsonPointer(keys).replaceAll("%", "%25")}`;
}

/** Where a local $ref leads, in one step. */
export function targetOfRef(root: Located, ref: string): Located | undefined {
  const keys = keysOfRef(ref);
  if (!keys) return undefined;
  let target = root;
  for (const key of keys) {
    target = childOf(target, key);
    // Each step copies the path, so the rest of a very long pointer is not walked.
    if (target.value === undefined) return undefined;
  }
  return target;
}

function unresolvedRefFinding(ref: string, node: Located): Finding {
  const path = [...node.path, "$ref"];
  const reason = textIn(objectIn(node.value)[UNRESOLVED_BECAUSE]);
  if (ref.startsWith("#")) return finding("BROKEN_REF", path, `${ref} ${reason ?? "points at nothing"}`);
  return finding("REMOTE_REF", path, `${ref} ${reason ?? "is outside the document"}`);
}

/** Follows a chain of local $refs to its end. When it leads nowhere, adds a finding and gives undefined. */
export function resolveRefs(root: Located, start: Located, findings: Finding[]): Located | undefined {
  let node = start;
  for (let hops = 0; hops <= MAX_HOPS; hops++) {
    const ref = refOf(node.value);
    if (ref === undefined) return node;
    const target = targetOfRef(root, ref);
    if (!target) {
      findings.push(unresolvedRefFinding(ref, node));
      return undefined;
    }
    node = target;
  }
  findings.push(
    finding(
      "BROKEN_REF",
      [...start.path, "$ref"],
      `This leads through over ${MAX_HOPS} other $refs, or back to itself`,
    ),
  );
}

/** Every object with a $ref below a node, examples and extensions aside. */
export function* refsBelow(node: Located): Generator<Located> {
  if (refOf(node.value) !== undefined) yield node;
  if (typeof node.value !== "object" || node.value === null) return;
  for (const key of Object.keys(node.value)) {
    if (node.path.at(-1) === "properties" || !/^(x-|examples?$)/.test(key)) yield* refsBelow(childOf(node, key));
  }
}
