import { decodeText } from "../../../platform/text.ts";
import type { Manifest, Requirement } from "./manifest.ts";
import { joinPath, rebasedPath } from "./paths.ts";
import type { ManifestSource, ParsedFile } from "./source.ts";

interface Directive {
  verb: string;
  words: string[];
  indirect: boolean;
}

/** Each line inside a block such as `require ( … )` is given as a directive of its own. */
function* directivesOf(text: string): Generator<Directive> {
  let block: string[] = [];
  for (const line of text.split(/\r\n?|\n/)) {
    const tokens = line.replace(/\/\/.*/, "").match(/"[^"]*"|`[^`]*`|[()]|[^\s()]+/g)?.map((token) =>
      token.replace(/["`]/g, "")
    );
    if (!tokens) continue;
    const [verb = "", ...words] = [...block, ...tokens];
    if (words.includes(")")) block = [];
    else if (words[0] === "(") block = [verb];
    else yield { verb, words, indirect: /\/\/\s*indirect(?:;\s|\s*$)/.test(line) };
  }
  if (block.length > 0) throw new SyntaxError("unclosed block");
}

/** The directives of a go.mod or go.work file, by verb. Replacements are by module, as `replace MODULE`. */
type Directives = Map<string, Directive[]>;

function parseDirectives(bytes: Uint8Array): Directives {
  return Map.groupBy(
    directivesOf(decodeText(bytes)),
    ({ verb, words }) => verb === "replace" ? `replace ${words[0]}` : verb,
  );
}

function usedFolders(directives: Directives): string[] {
  return (directives.get("use") ?? []).flatMap(({ words }) => words);
}

/** A `replace` with a version on its left applies to that version only, and outranks one without. */
function replacementIn(directives: Directives, name: string, version: string): string[] | undefined {
  const candidates = (directives.get(`replace ${name}`) ?? []).map(({ words }) => words);
  const words = candidates.findLast((one) => one[1] === version) ?? candidates.findLast((one) => one[1] === "=>");
  return words?.slice(words.indexOf("=>") + 1);
}

/** The go.work file that uses this module, if the nearest one does. */
function workspaceOf(source: ManifestSource): ParsedFile<Directives> | undefined {
  const work = source.nearest("go.work", parseDirectives);
  const isUsed = work && usedFolders(work.content).some((folder) => joinPath(work.folder, folder) === source.folder);
  return isUsed ? work : undefined;
}

export function readGoMod(bytes: Uint8Array, source: ManifestSource): Manifest {
  const directives = parseDirectives(bytes);
  const name = directives.get("module")?.[0]?.words[0];
  if (!name) throw new SyntaxError("no module line");
  const work = workspaceOf(source);
  // The workspace's replacements outrank the module's own.
  const files = [...work ? [work] : [], { folder: source.folder, content: directives }];
  const requirementOf = ({ words: [name = "", version = ""], indirect }: Directive): Requirement => {
    const required = { ecosystem: "go", name, scope: indirect ? "indirect" : "runtime", version };
    for (const { folder, content } of files) {
      const [target, targetVersion] = replacementIn(content, name, version) ?? [];
      if (target === undefined) continue;
      // Only a folder is named with no version.
      if (targetVersion === undefined) return { ...required, path: rebasedPath(target, folder, source.folder) };
      return { ...required, version: `${version} => ${target} ${targetVersion}`, external: true };
    }
    return required;
  };
  return { runtime: "go", ecosystem: "go", name, requirements: (directives.get("require") ?? []).map(requirementOf) };
}

/** The folders of a go.work file's modules. */
export function readGoWork(bytes: Uint8Array): string[] {
  return usedFolders(parseDirectives(bytes));
}

export function readGoWorkspace(bytes: Uint8Array): Manifest {
  return { runtime: "go", ecosystem: "go", requirements: [], members: readGoWork(bytes) };
}
