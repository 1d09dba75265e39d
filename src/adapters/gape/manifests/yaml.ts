import { isNode, isScalar, visit } from "yaml";
import { decodeText } from "../../../platform/text.ts";
import { parseYamlDocument, yamlError } from "../../../platform/yaml.ts";

function parseWithUniqueKeys(bytes: Uint8Array, schema?: "failsafe"): unknown {
  const text = decodeText(bytes);
  const document = parseYamlDocument(text, schema);
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<unknown>();
      for (const key of items.map((pair) => pair.key).filter(isScalar)) {
        if (seen.has(key.value)) throw yamlError(text, key.range?.[0] ?? 0, "Map keys must be unique");
        seen.add(key.value);
      }
    },
    // Compose ignores the value after this tag, which would otherwise be read as text, such as "null".
    Pair: (_, { value }) => isNode(value) && value.tag === "!reset" ? visit.REMOVE : undefined,
  });
  return document.toJS();
}

export function parseYaml(bytes: Uint8Array): unknown {
  return parseWithUniqueKeys(bytes);
}

/** Every value stays text, or version 1.10 would become 1.1. */
export function parseYamlAsText(bytes: Uint8Array): unknown {
  return parseWithUniqueKeys(bytes, "failsafe");
}
