import { XMLParser } from "fast-xml-parser";
import type { JsonObject } from "../../../platform/json.ts";
import { decodeText } from "../../../platform/text.ts";
import { asList, asTable, requireTable, stringsIn } from "./manifest.ts";

/** Values stay text, or version 1.10 would become 1.1. */
const OPTIONS = { ignoreAttributes: false, attributeNamePrefix: "", parseTagValue: false };
const parser = new XMLParser(OPTIONS);

export function parseXml(bytes: Uint8Array, rootElement: string): JsonObject {
  const root: unknown = parser.parse(decodeText(bytes), true)[rootElement];
  return root === "" ? {} : requireTable(root);
}

export function children(parents: unknown, name: string): unknown[] {
  return asList(parents).flatMap((parent) => asList(asTable(parent)[name]));
}

export interface XmlElement {
  name: string;
  attributes: Record<string, string | undefined>;
  text: string;
  children: XmlElement[];
}

const orderedParser = new XMLParser({ ...OPTIONS, preserveOrder: true });

function elementsOf(nodes: unknown): XmlElement[] {
  return asList(nodes).map(asTable).flatMap(({ ":@": attributes, ...node }) =>
    Object.entries(node).filter(([name]) => name !== "#text").map(([name, content]) => ({
      name,
      attributes: asTable(attributes) as XmlElement["attributes"],
      text: stringsIn(children(content, "#text")).join(""),
      children: elementsOf(content),
    }))
  );
}

/** For a format in which the order of different elements matters. */
export function parseXmlInOrder(bytes: Uint8Array, rootElement: string): XmlElement {
  const root = elementsOf(orderedParser.parse(decodeText(bytes), true)).find(({ name }) => name === rootElement);
  if (!root) throw new SyntaxError(`no ${rootElement} element`);
  return root;
}
