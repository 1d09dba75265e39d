import { type Document, parseAllDocuments, parseDocument } from "yaml";

/** It names a place in the text and quotes none of it, since that may hold a secret. */
export function yamlError(text: string, offset: number, problem: string): SyntaxError {
  const lines = text.slice(0, offset).split("\n");
  return new SyntaxError(`${problem} at line ${lines.length}, column ${(lines.at(-1) as string).length + 1}`);
}

const OPTIONS = { merge: true, uniqueKeys: false, prettyErrors: false, logLevel: "error" } as const;

function withoutError(text: string, document: Document): Document {
  const [error] = document.errors;
  if (error) throw yamlError(text, error.pos[0], error.message);
  return document;
}

/**
 * Throws at the first error. Keys may repeat: the library would compare each key with every other, and copy a whole
 * line for each error, which on a large file takes minutes. Its warnings are off because they quote the file.
 */
export function parseYamlDocument(text: string, schema?: "failsafe"): Document {
  return withoutError(text, parseDocument(text, { ...OPTIONS, ...schema && { schema } }));
}

/** The same, for a text that may hold several documents. */
export function parseYamlDocuments(text: string): Document[] {
  return parseAllDocuments(text, OPTIONS).map((document) => withoutError(text, document));
}
