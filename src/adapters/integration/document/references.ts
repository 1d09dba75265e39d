import { unescape } from "node:querystring";
import { isObject } from "../../../platform/json.ts";
import { type Finding, finding, type Path } from "./findings.ts";

const MAX_HOPS = 32;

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
export function keysOf(ref: string): string[] | undefined {
  if (ref !== "#" && !ref.startsWith("#/")) return undefined;
  return ref.split("/").slice(1).map((key) => unescape(key).replaceAll("~1", "/").replaceAll("~0", "~"));
}

/** What a node stands for, after any chain of local $refs. Undefined, with a finding, when that is nothing. */
export function resolve(root: Located, start: Located, findings: Finding[]): Located | undefined {
  let node = start;
  for (let hops = 0; hops <= MAX_HOPS; hops++) {
    const ref = refOf(node.value);
    if (ref === undefined) return node;
    const target = keysOf(ref)?.reduce(childOf, root);
    if (target?.value === undefined) {
      const [code, why] = ref.startsWith("#")
        ? ["BROKEN_REF", "points at nothing"] as const
        : ["REMOTE_REF", "is outside the document"] as const;
      findings.push(finding(code, [...node.path, "$ref"], `${ref} ${why}`));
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
