import { XMLParser } from "fast-xml-parser";
import type { JsonObject } from "../../../platform/json.ts";
import { decodeText } from "../../../platform/text.ts";
import { asList, asTable, requireTable } from "./manifest.ts";

/** Values stay text, or version 1.10 would become 1.1. */
const parser = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: "", parseTagValue: false });

export function parseXml(bytes: Uint8Array, rootElement: string): JsonObject {
  const root: unknown = parser.parse(decodeText(bytes), true)[rootElement];
  return root === "" ? {} : requireTable(root);
}

export function children(parents: unknown, name: string): unknown[] {
  return asList(parents).flatMap((parent) => asList(asTable(parent)[name]));
}
