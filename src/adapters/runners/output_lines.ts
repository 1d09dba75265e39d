// Turns what a command printed into the lines that each of its programs wrote: without colours, and without the labels
// that a launcher of several programs puts before them.

export const MAX_OUTPUT_CHARS = 1_048_576;
export const MAX_LINES = 20_000;

/** No summary is longer, and this bounds the work of every pattern that reads a line. */
const MAX_LINE_CHARS = 300;

/** Colours can make a line several times as long as its text. */
const MAX_COLOURED_CHARS = 2000;

// deno-lint-ignore no-control-regex
const ESCAPES = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|\([A-Z])/g;

const LABELS = [
  // mise and concurrently. Maven's levels look the same, and are a part of its lines.
  /^\[(?!(?:INFO|WARN|WARNING|ERROR)\])[\w@:./ -]{1,80}\](?: |$)/,
  // pnpm and Bun give a package and its script.
  /^(?!Total )(?:[\w@.-]*\/[\w@./-]+ [\w:-]+|[\w.-]+ (?:test|check|lint|verify|ci|e2e|unit|spec)[\w:-]*):(?: |$)/,
  // Turborepo.
  /^[\w@./-]+:[a-z][\w:-]*:(?: |$)/,
  // Docker Compose.
  /^[\w.-]+(?:[-_]\d+ +|\b {2,})\|(?: |$)/,
];

/** Nx gives only a project's name. Many lines start with one word and a colon, so it has to recur. */
const BARE_LABEL = /^(?!(?:error|warning|note|help|panic|fatal|make):)[a-z@][\w@./-]*:(?: |$)/;
const MIN_BARE_LABELS = 3;

/** Launchers nest, as when Turborepo runs in a container. */
const MAX_LABELS = 3;

export interface Line {
  /** With its indentation. */
  text: string;
  /** As it was with its label, in case that was none. */
  whole: string;
  /** Its place in the output. */
  place: number;
}

export interface OutputLines {
  all: Line[];
  /** Programs that run at once mix their lines, so a summary's lines are neighbours only under one label. */
  byLabel: Map<string, Line[]>;
  /** The output was too long, and this is its end. */
  isCut: boolean;
}

function plain(line: string): string {
  const text = line.trimEnd();
  // A terminal shows what follows the last carriage return.
  const shown = text.slice(text.lastIndexOf("\r") + 1);
  return shown.slice(0, MAX_COLOURED_CHARS).replace(ESCAPES, "").slice(0, MAX_LINE_CHARS).trimEnd();
}

function labelOf(line: string): string {
  let label = "";
  for (let depth = 0; depth < MAX_LABELS; depth++) {
    const rest = line.slice(label.length);
    const found = LABELS.find((pattern) => pattern.test(rest))?.exec(rest);
    if (!found) break;
    label += found[0];
  }
  return label;
}

export function linesOf(output: string): OutputLines {
  const printed = output.slice(-MAX_OUTPUT_CHARS).split("\n");
  const isCut = output.length > MAX_OUTPUT_CHARS || printed.length > MAX_LINES;
  // After a cut, the first line may be only the end of one.
  const texts = (isCut ? printed.slice(1).slice(-MAX_LINES) : printed).map(plain);
  const bare = Map.groupBy(texts, (text) => BARE_LABEL.exec(text)?.[0].trimEnd());
  const byLabel = new Map<string, Line[]>();
  const all = texts.map((whole, place) => {
    const name = BARE_LABEL.exec(whole)?.[0] ?? "";
    const label = labelOf(whole) || ((bare.get(name.trimEnd())?.length ?? 0) >= MIN_BARE_LABELS ? name : "");
    const line = { text: whole.slice(label.length), whole, place };
    const lines = byLabel.get(label.trimEnd());
    if (lines) lines.push(line);
    else byLabel.set(label.trimEnd(), [line]);
    return line;
  });
  return { all, byLabel, isCut };
}
