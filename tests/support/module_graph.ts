import { join, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { PROJECT_ROOT, runTool } from "../../scripts/project.ts";
import { filesBelow } from "../../src/platform/files.ts";

export interface Import {
  /** A path from the project's root, or a package's name after "npm:" or "node:". */
  target: string;
  /** "eager" is loaded with the importer, "dynamic" on demand, and "type" never. */
  kind: "eager" | "dynamic" | "type";
}

/** Every file that exists, by its path from the project's root, with what it imports. */
export type ModuleGraph = Map<string, Import[]>;

function nameOf(root: string, url: string): string {
  if (url.startsWith("file:")) return relative(root, fileURLToPath(url)).replaceAll("\\", "/");
  return url.replace(/^npm:\/?(@?[^@]+)@.*/, "npm:$1");
}

function importOf(root: string, { specifier, code, type, isDynamic }): Import {
  // A specifier that Deno could not resolve is kept as it was written.
  const target = nameOf(root, code?.specifier ?? type?.specifier ?? specifier);
  if (!code) return { target, kind: "type" };
  return { target, kind: isDynamic ? "dynamic" : "eager" };
}

/** Asks Deno about main.ts and every file below src/, even one that nothing imports. */
export async function readModuleGraph(folder: string = PROJECT_ROOT): Promise<ModuleGraph> {
  const root = Deno.realPathSync(folder);
  const sources = filesBelow(join(root, "src")).filter((file) => /\.tsx?$/.test(file)).map((file) => `src/${file}`);
  const lines = ["main.ts", ...sources].map((file) => `import "${pathToFileURL(join(root, file))}";`);
  const entry = Deno.makeTempFileSync({ suffix: ".ts" });
  try {
    Deno.writeTextFileSync(entry, lines.join("\n"));
    const args = ["info", "--json", "--config", join(PROJECT_ROOT, "deno.json"), entry];
    const { modules, roots } = JSON.parse(await runTool(Deno.execPath(), args));
    const graph: ModuleGraph = new Map();
    for (const { specifier, error, dependencies = [] } of modules) {
      if (error || !specifier.startsWith("file:") || roots.includes(specifier)) continue;
      graph.set(nameOf(root, specifier), dependencies.map((dependency) => importOf(root, dependency)));
    }
    return graph;
  } finally {
    Deno.removeSync(entry);
  }
}

/** The npm packages that are evaluated when these files are loaded. Throws for a file that does not exist. */
export function packagesLoadedWith(graph: ModuleGraph, files: string[]): Set<string> {
  const packages = new Set<string>();
  const loaded = new Set(files);
  for (const file of loaded) {
    const imports = graph.get(file);
    if (!imports) throw new Error(`${file} does not exist`);
    for (const { target, kind } of imports) {
      if (kind !== "eager" || target.startsWith("node:")) continue;
      if (target.startsWith("npm:")) packages.add(target.slice("npm:".length));
      else loaded.add(target);
    }
  }
  return packages;
}
