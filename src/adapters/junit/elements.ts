import { XMLParser } from "fast-xml-parser";
import { decodeText } from "../../platform/text.ts";

export interface Element {
  name: string;
  attributes: Record<string, string | undefined>;
  children: Element[];
}

const ATTRIBUTES = ":@";

const parser = new XMLParser({
  preserveOrder: true,
  ignoreAttributes: false,
  attributeNamePrefix: "",
  ignoreDeclaration: true,
  ignorePiTags: true,
  parseTagValue: false,
  processEntities: false,
});

/** The parser gives a node as an object with its name as one key, and its attributes under another. */
function elementsOf(nodes: Record<string, unknown>[]): Element[] {
  return nodes.flatMap(({ [ATTRIBUTES]: attributes = {}, ...node }) =>
    Object.entries(node).filter(([name]) => name !== "#text").map(([name, children]) => ({
      name,
      attributes: attributes as Element["attributes"],
      children: elementsOf(children as Record<string, unknown>[]),
    }))
  );
}

/** The root element, without any text. Throws unless the document is well formed. */
export function parseElements(bytes: Uint8Array): Element {
  const [root, ...others] = elementsOf(parser.parse(decodeText(bytes), true));
  if (!root || others.length > 0) throw new SyntaxError("A document has exactly one root");
  return root;
}
