import { decodeText } from "../../../platform/text.ts";
import type { Manifest } from "./manifest.ts";

interface Directive {
  verb: string;
  words: string[];
  indirect: boolean;
}

/** Each line inside a block such as `require ( … )` is given as a directive of its own. */
function* directivesOf(text: string): Generator<Directive> {
  let block: string[] = [];
  for (const line of text.split(/\r\n?|\n/)) {
    const tokens = line.replace(/\/\/.*/, "").match(/"[^"]*"|[()]|[^\s()]+/g)?.map((token) =>
      token.replaceAll('"', "")
    );
    if (!tokens) continue;
    const [verb = "", ...words] = [...block, ...tokens];
    if (words.includes(")")) block = [];
    else if (words[0] === "(") block = [verb];
    else yield { verb, words, indirect: /\/\/\s*indirect\b/.test(line) };
  }
  if (block.length > 0) throw new SyntaxError("unclosed block");
}

export function readGoMod(bytes: Uint8Array): Manifest {
  const directives = Map.groupBy(directivesOf(decodeText(bytes)), ({ verb }) => verb);
  const name = directives.get("module")?.[0]?.words[0];
  if (!name) throw new SyntaxError("no module line");
  const replacements = new Map(
    directives.get("replace")?.map(({ words }) => [words[0], words.slice(words.indexOf("=>") + 1).join(" ")]),
  );
  const requirements = (directives.get("require") ?? []).map(({ words: [name = "", required = ""], indirect }) => {
    const replacement = replacements.get(name);
    const path = replacement?.startsWith(".") ? replacement : undefined;
    const external = replacement !== undefined && !path;
    const version = external ? `${required} => ${replacement}` : required;
    return { ecosystem: "go", name, scope: indirect ? "indirect" : "runtime", version, path, external };
  });
  return { runtime: "go", ecosystem: "go", name, requirements };
}

/** The folders of a go.work file's modules. */
export function readGoWork(bytes: Uint8Array): string[] {
  return [...directivesOf(decodeText(bytes))].filter(({ verb }) => verb === "use").flatMap(({ words }) => words);
}
