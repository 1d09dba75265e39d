import { cyclesOf } from "../../adapters/gape/cycles.ts";
import {
  type Component,
  countsOf,
  type FileDetail,
  fileDetailOf,
  type Snapshot,
  type Warning,
} from "../../adapters/gape/format.ts";
import { columns } from "../output.ts";
import { JSON_LISTS_ALL, listing, someOf } from "./gape_listing.ts";

const FILE_DETAILS: Record<FileDetail, string> = {
  file: "changes will be named by file",
  folder: "too many to list, so changes will be named by folder",
  component: "too many to list, so changes will be named by component",
};

const NEXT_ACTIONS: Record<string, string> = {
  MANIFEST_UNPARSABLE: "Its dependencies are missing here. Correct the file, or list it in .gitignore.",
  MANIFEST_NOT_READ:
    "Its dependencies are missing here, though a change to the file shows. List them with its own tool.",
  MANIFEST_UNRESOLVED: "Versions or edges may be missing here. If what is named lies above the root, snapshot that " +
    "folder; if not, ask the ecosystem's own tool.",
  UNREADABLE: "Changes in it will go unseen. Make it readable, or list it in .gitignore.",
  LINK_LEAVES_ROOT: "Changes behind it will go unseen. If they matter, snapshot a folder that holds the target too.",
};
const OTHER_NEXT_ACTION = "The snapshot may lack what this file declares. Check that by hand.";

/** Such as "3 go, 1 node": the commonest first. */
function tally(words: string[]): string {
  const groups = [...Map.groupBy(words, (word) => word)].sort(([, a], [, b]) => b.length - a.length);
  return someOf(groups.map(([word, group]) => `${group.length} ${word}`));
}

function totals(snapshot: Snapshot, cycleCount: number): string[][] {
  const { components } = snapshot;
  const counts = countsOf(snapshot);
  const row = (name: string, count: number, remark: string): string[] => [
    name,
    count > 0 && remark ? `${count} (${remark})` : String(count),
  ];
  const ecosystems = components.flatMap(({ dependencies }) => dependencies.map(({ ecosystem }) => ecosystem));
  const interfaceKinds = components.flatMap(({ interfaces }) => interfaces.map(({ kind }) => kind));
  return [
    row("components", counts.components, tally(components.map(({ runtime }) => runtime))),
    row("dependencies", counts.dependencies, tally(ecosystems)),
    row("edges", counts.edges, ""),
    row("cycles", cycleCount, ""),
    row("interfaces", counts.interfaces, tally(interfaceKinds)),
    row("files", counts.files, FILE_DETAILS[fileDetailOf(snapshot)]),
    row("warnings", counts.warnings, ""),
  ];
}

function componentRow({ id, runtime, file_count, dependencies, edges }: Component): string[] {
  const targets = new Set(edges.map(({ to }) => to));
  return [id, runtime, String(file_count), String(dependencies.length), someOf([...targets])];
}

/** One list for each code, so that many warnings of one kind do not hide another. */
function warningListings(warnings: Warning[]): string[] {
  return [...Map.groupBy(warnings, ({ code }) => code)].map(([code, group]) => {
    const rows = group.map(({ path, message }) => [path, message]);
    return `${listing(`Warning ${code}`, rows, JSON_LISTS_ALL)}\n  Next: ${NEXT_ACTIONS[code] ?? OTHER_NEXT_ACTION}`;
  });
}

/** What needs a person's attention comes last, where a terminal leaves it in view. */
export function summaryText(snapshot: Snapshot, path: string, sha256: string): string {
  const cycles = cyclesOf(snapshot.components);
  const componentRows = [
    ["ID", "RUNTIME", "FILES", "DEPENDENCIES", "EDGES TO"],
    ...snapshot.components.map(componentRow),
  ];
  const cycleRows = cycles.map((members) => [someOf(members)]);
  return [
    columns([["wrote", path], ["sha256", sha256], ...totals(snapshot, cycles.length)]),
    ...listing("Components", componentRows, "the snapshot holds all"),
    ...listing("Cycles: the components on each line depend on one another", cycleRows, JSON_LISTS_ALL),
    ...warningListings(snapshot.warnings),
  ].join("\n\n");
}
