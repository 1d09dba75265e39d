// Which files a check writes itself, such as coverage that Git does not ignore. They do not spoil its pass. Nothing
// shows who wrote a file, so this is learnt from what happens in run after run, and slowly where it could be source.

/** One way in which a check's files differ, between the start of its line and the end. */
export interface FileChange {
  path: string;
  /**
   * A file is `rewritten` if it was written and has the content that it had. `entries` is said of a folder, whose path
   * ends in a slash, in which something came and went.
   */
  how: "added" | "changed" | "removed" | "rewritten" | "entries";
  /** A digest of what it holds now. */
  content?: string;
  /** It lies below the root, in a folder with files that did not change. */
  isAmongSource?: boolean;
}

/** A path that changed in each of the check's latest runs. */
export interface Written {
  runs: number;
  /** The first of those runs added it. */
  wasAdded: boolean;
  content?: string;
}

export type WrittenPaths = Record<string, Written>;

const MAX_WRITTEN_PATHS = 5000;

const OUTPUT_FOLDER =
  /(^|\/)(\.?coverage|htmlcov|\.nyc_output|__pycache__|\.\w*_?cache|\.hypothesis|\.tox|(test|playwright)-(results|reports?)|TestResults)\/|^(target|build|dist|out|obj|tmp|logs|reports?|\.gradle|node_modules)\//;
const OUTPUT_FILE =
  /(^|\/)(\.?coverage(\.(txt|xml|json|html))?|junit[\w.-]*\.xml|\.\w+\.?cache)$|\.(log|out|tap|lcov|info|pyc|cov|gcda|profraw|tsbuildinfo)$/;
const SOURCE_FILE =
  /\.([cm]?[jt]sx?|vue|svelte|py|rb|go|rs|java|kts?|scala|cs|fs|swift|c|cc|cpp|h|hpp|php|exs?|sh|bash|ps1|sql|toml|ya?ml)$/;

function hasOutputName(path: string): boolean {
  return OUTPUT_FOLDER.test(path) || OUTPUT_FILE.test(path);
}

function looksLikeSource({ path, isAmongSource }: FileChange): boolean {
  return isAmongSource === true || SOURCE_FILE.test(path);
}

/** In how many runs before this one the path must have changed, for this change to be the check's own. */
function runsNeeded(change: FileChange, earlier: Written | undefined): number {
  const wasAdded = earlier?.wasAdded ?? change.how === "added";
  const isSameContent = change.content !== undefined && change.content === earlier?.content;
  if (hasOutputName(change.path) || change.how === "entries" || (wasAdded && isSameContent)) return 1;
  if (isSameContent || (wasAdded && !looksLikeSource(change))) return 2;
  return Infinity;
}

function earlierOf(written: WrittenPaths, path: string): Written | undefined {
  return Object.hasOwn(written, path) ? written[path] : undefined;
}

/** `possible` says that the check may well have written it, and that more runs would show so. */
export function asOutput(change: FileChange, written: WrittenPaths): "known" | "possible" | "no" {
  const earlier = earlierOf(written, change.path);
  const needed = runsNeeded(change, earlier);
  if (needed === Infinity) return "no";
  return (earlier?.runs ?? 0) >= needed ? "known" : "possible";
}

/** After a run in which nothing else is known to have written. A path that this run left alone is forgotten. */
export function writtenAfter(changes: FileChange[], written: WrittenPaths): WrittenPaths {
  return Object.fromEntries(
    changes.slice(0, MAX_WRITTEN_PATHS).map(({ path, how, content }) => {
      const earlier = earlierOf(written, path);
      return [path, { runs: (earlier?.runs ?? 0) + 1, wasAdded: earlier?.wasAdded ?? how === "added", content }];
    }),
  );
}
