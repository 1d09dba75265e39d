import { XMLParser } from "fast-xml-parser";
import { decodeText } from "../../platform/text.ts";

export interface Element {
  name: string;
  attributes: Record<string, string | undefined>;
  children: Element[];
  comments: string[];
}

/** The parser gives a node as an object with its name as one key, and its attributes under another. */
type ParsedNode = Record<string, unknown>;

const ATTRIBUTES = ":@";
const TEXT = "#text";
const COMMENT = "#comment";

const parser = new XMLParser({
  preserveOrder: true,
  ignoreAttributes: false,
  attributeNamePrefix: "",
  commentPropName: COMMENT,
  ignoreDeclaration: true,
  ignorePiTags: true,
  parseTagValue: false,
  processEntities: false,
});

function commentsOf(nodes: ParsedNode[]): string[] {
  return nodes.flatMap((node) => (node[COMMENT] ?? []) as ParsedNode[]).map((node) => String(node[TEXT]).trim());
}

function elementsOf(nodes: ParsedNode[]): Element[] {
  return nodes.flatMap(({ [ATTRIBUTES]: attributes = {}, ...node }) =>
    Object.entries(node).filter(([name]) => name !== TEXT && name !== COMMENT).map(([name, content]) => ({
      name,
      attributes: attributes as Element["attributes"],
      children: elementsOf(content as ParsedNode[]),
      comments: commentsOf(content as ParsedNode[]),
    }))
  );
}

export function withDescendants(element: Element): Element[] {
  return [element, ...element.children.flatMap(withDescendants)];
}

/** The root element, without its text. Throws unless the document is well formed. */
export function parseElements(bytes: Uint8Array): Element {
  const [root, ...others] = elementsOf(parser.parse(decodeText(bytes), true));
  if (!root || others.length > 0) throw new SyntaxError("A document has exactly one root");
  return root;
}
