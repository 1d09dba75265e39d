import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { SCALE, SEED } from "./random.ts";

const AWKWARD = [
  "",
  " ",
  "\0",
  "\ud800",
  "__proto__",
  "constructor",
  "../..",
  "'; drop table events; --",
  "\x1b[2J",
  "😀".repeat(120),
  "x".repeat(5000),
];

export const anything = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom(...AWKWARD, -1, 0.5, 1e308, 2 ** 53, [], {}),
);

export const samples = (arbitrary, count) => fc.sample(arbitrary, { seed: SEED, numRuns: count * SCALE });

/** A document with one of its values replaced, at any depth. */
export function altered(document) {
  if (typeof document !== "object" || document === null || Object.keys(document).length === 0) return anything;
  return fc.constantFrom(...Object.keys(document)).chain((key) =>
    fc.oneof(anything, altered(document[key]), altered(document[key])).map((value) =>
      Object.assign(structuredClone(document), { [key]: value })
    )
  );
}

/** The bytes of a document that is altered, spliced with noise, or only noise. */
export function mangled(document) {
  const bytes = bytesOf(document);
  const text = altered(document).map(bytesOf);
  const spliced = fc.tuple(fc.nat(bytes.length), fc.nat(8), fc.uint8Array({ maxLength: 4 }))
    .map(([at, cut, noise]) => Buffer.concat([bytes.subarray(0, at), noise, bytes.subarray(at + cut)]));
  const nested = fc.constantFrom("[", '{"a":').map((open) => Buffer.from(open.repeat(50_000)));
  return fc.oneof({ arbitrary: text, weight: 8 }, { arbitrary: spliced, weight: 3 }, fc.uint8Array(), nested);
}

/** Mostly what the schema asks for, so that a call gets past validation. `known` has real values by property name. */
export function fitting(schema, known, name = "") {
  if (known[name]) return fc.oneof({ arbitrary: fc.constantFrom(...known[name]), weight: 12 }, anything);
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if ("const" in schema) return fc.constant(schema.const);
  if (schema.anyOf ?? schema.oneOf) {
    return fc.oneof(...(schema.anyOf ?? schema.oneOf).map((one) => fitting(one, known)));
  }
  const properties = Object.entries(schema.properties ?? {}).map(([key, child]) => [key, fitting(child, known, key)]);
  const typed = {
    object: () => fc.record(Object.fromEntries(properties), { requiredKeys: schema.required ?? [] }),
    array: () => fc.array(fitting(schema.items ?? {}, known), { minLength: schema.minItems ?? 0, maxLength: 3 }),
    string: () =>
      fc.oneof(fc.string({ minLength: 1 }), fc.string({ unit: "binary", minLength: 1 }), fc.constantFrom(...AWKWARD)),
    integer: () => fc.nat(20),
    number: () => fc.double({ min: 0, max: schema.maximum ?? 1e6, noNaN: true }),
    boolean: () => fc.boolean(),
  }[schema.type]?.();
  return typed && !name ? typed : fc.oneof({ arbitrary: typed ?? anything, weight: 15 }, anything);
}

export const NOT_JSON = Symbol("not JSON");

/** What the platform's own parser reads in these bytes, so that the program is not its own judge. */
export function jsonIn(bytes, { strictUtf8 }) {
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: strictUtf8 }).decode(bytes));
  } catch {
    return NOT_JSON;
  }
}

/** The lines of some bytes, as bytes: noise may hold a line feed. */
export function linesIn(bytes) {
  return Buffer.from(bytes).toString("latin1").split("\n").map((line) => Buffer.from(line, "latin1"));
}

export const bytesOf = (document) => Buffer.from(JSON.stringify(document));
