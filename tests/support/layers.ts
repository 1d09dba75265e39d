import type { ModuleGraph } from "./module_graph.ts";

export interface Layout {
  /** The folders of src/, from the top floor down. One such as "domain/missions" makes its parent a mere holder. */
  floors: string[][];
  /** Folders that have a floor already, and need not hold a file yet. */
  reserved: string[];
}

type Edge = [from: string, to: string];

const SDK = "npm:@modelcontextprotocol/sdk";

const isPackage = (target: string): boolean => /^(npm|node):/.test(target);
const isSource = (path: string): boolean => path.startsWith("src/");
const isFolder = (node: string): boolean => node.endsWith("/");

function folderOf(file: string, { floors }: Layout): string | undefined {
  return floors.flat().find((folder) => file.startsWith(`src/${folder}/`));
}

function folderFaults(files: string[], layout: Layout): string[] {
  const strays = files.filter((file) => !folderOf(file, layout));
  const inUse = new Set(files.map((file) => folderOf(file, layout)));
  const absent = layout.floors.flat().filter((folder) => !inUse.has(folder) && !layout.reserved.includes(folder));
  return [
    ...strays.map((file) => `unknown folder: ${file} is on no floor`),
    ...absent.map((folder) => `missing: the layout lists src/${folder}`),
  ];
}

/** The rule that one import breaks, if it breaks any. */
function brokenRule([from, to]: Edge, graph: ModuleGraph, layout: Layout): string | undefined {
  if (to === SDK && !from.startsWith("src/mcp/")) return "SDK outside src/mcp";
  if (isPackage(to)) return undefined;
  if (!graph.has(to)) return "missing";
  if (!isSource(to)) return to.endsWith(".json") ? undefined : "outside src";

  const importer = folderOf(from, layout);
  const imported = folderOf(to, layout);
  if (!importer || !imported || importer === imported) return undefined;
  if (importer.startsWith("domain/") && imported.startsWith("domain/")) return "between domains";
  const floorsBelowTop = (folder: string): number => layout.floors.findIndex((floor) => floor.includes(folder));
  return floorsBelowTop(imported) < floorsBelowTop(importer) ? "upward" : undefined;
}

/** Each group of nodes that can all reach one another. */
function cyclesIn(edges: Edge[]): string[][] {
  const outgoing = Map.groupBy(edges, ([from]) => from);
  const reachable = new Map<string, Set<string>>();
  for (const [start, first] of outgoing) {
    const reached = new Set(first.map(([, to]) => to));
    for (const node of reached) for (const [, to] of outgoing.get(node) ?? []) reached.add(to);
    reachable.set(start, reached);
  }
  const cycles = new Map<string, string[]>();
  for (const [start, reached] of reachable) {
    const members = [...reached].filter((node) => reachable.get(node)?.has(start)).sort();
    if (members.length > 0) cycles.set(members.join(), members);
  }
  return [...cycles.values()];
}

/** An import as seen from the deepest folder that holds both ends: src/a/x.ts to src/b/y.ts is src/a/ to src/b/. */
function betweenSiblings([from, to]: Edge): Edge {
  const fromParts = from.split(/(?<=\/)/);
  const toParts = to.split(/(?<=\/)/);
  const depth = fromParts.findIndex((part, index) => part !== toParts[index]) + 1;
  return [fromParts.slice(0, depth).join(""), toParts.slice(0, depth).join("")];
}

function cycleFaults(edges: Edge[]): string[] {
  const folderCycles = cyclesIn(edges.map(betweenSiblings)).filter((nodes) => nodes.filter(isFolder).length > 1);
  return [
    ...cyclesIn(edges).map((files) => `file cycle: ${files.join(", ")}`),
    ...folderCycles.map((nodes) => `folder cycle: ${nodes.join(", ")}`),
  ];
}

/** Every way in which the files below src/ break the layout. Type and dynamic imports count like any other. */
export function layoutFaults(graph: ModuleGraph, layout: Layout): string[] {
  const files = [...graph.keys()].filter(isSource);
  const edges = files.flatMap((file) => (graph.get(file) ?? []).map(({ target }): Edge => [file, target]));
  const faults = folderFaults(files, layout);
  for (const edge of edges) {
    const rule = brokenRule(edge, graph, layout);
    if (rule) faults.push(`${rule}: ${edge.join(" imports ")}`);
  }
  return [...faults, ...cycleFaults(edges.filter(([, to]) => isSource(to)))];
}
