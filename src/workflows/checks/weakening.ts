// Changes since a session's start that can turn a failure into a pass. The start is kept as a baseline of digests and
// counts, which holds nothing that a file says. docs/reference/weakening.md lists what is found.
import { createHash } from "node:crypto";
import { join, posix, sep } from "node:path";
import { type Losses, lossesOf } from "../../adapters/test_files/comparison.ts";
import { type Definition, definitionOf, lostSteps } from "../../adapters/test_files/definition.ts";
import { hasTestName, languageOf, settingsKindOf } from "../../adapters/test_files/names.ts";
import { type Outline, outlineOf } from "../../adapters/test_files/outline.ts";
import { narrowedSettings, type Settings, settingsOf } from "../../adapters/test_files/settings.ts";
import { readCacheFile, writeCacheFile } from "../../adapters/tree/cache.ts";
import type { Tree } from "../../adapters/tree/scan.ts";
import type { Check, Project, Weakening } from "../../config/rules.ts";
import { type LocalFiles, nameFor, projectCaches } from "../../config/state_directory.ts";
import type { Deadline } from "../../platform/clock.ts";
import { sha256 } from "../../platform/digest.ts";
import { MAX_DOCUMENT_BYTES, readBounded, removeIfPresent, statIfPresent } from "../../platform/files.ts";
import { rulesOf } from "../../platform/ignore_rules.ts";
import { decodeText } from "../../platform/text.ts";

/** Raise it whenever the layout or the meaning of anything stored changes. */
const FORMAT = "outlines 1";
const ID_CHARS = 20;
const CONTENT_CHARS = 12;
const MAX_OUTLINING_MS = 1500;
const MAX_FILES = 50_000;
const MAX_BASELINE_CHARS = 16 * 2 ** 20;
const MAX_COMPARED_BYTES = 8 * 2 ** 20;
const MAX_BASELINES = 32;
const MAX_AGE_MS = 14 * 24 * 3600 * 1000;

interface Reading {
  outline?: Outline;
  settings?: Settings;
}

interface Baseline {
  /** A file without a reading was there, but nothing is known of it. */
  files: Map<string, { content: string; reading?: Reading }>;
  /** By a digest of the command. */
  definitions: Record<string, Definition>;
}

const outlinesOf = (workspace: string, root: string): LocalFiles => projectCaches(workspace, root, "outlines");
const folderOf = (workspace: string, root: string): string => outlinesOf(workspace, root).path;

function load(folder: string, id: string): Baseline | undefined {
  const body = /^\w+$/.test(id) ? readCacheFile(join(folder, id), `${FORMAT} ${id}`) : undefined;
  const stored = body && JSON.parse(body.toString());
  return stored && { files: new Map(stored.files), definitions: stored.definitions };
}

/** Newest first. */
function baselinesIn(folder: string): { id: string; ageMs: number }[] {
  try {
    return [...Deno.readDirSync(folder)].filter(({ name }) => !name.startsWith(".")).map(({ name }) => ({
      id: name,
      ageMs: Date.now() - (statIfPresent(join(folder, name))?.mtime?.getTime() ?? 0),
    })).sort((a, b) => a.ageMs - b.ageMs);
  } catch {
    return [];
  }
}

function bytesOf(root: string, path: string): Uint8Array | undefined {
  try {
    return readBounded(join(root, path), MAX_DOCUMENT_BYTES, "SOURCE_UNAVAILABLE");
  } catch {
    return undefined;
  }
}

function readingOf(path: string, bytes: Uint8Array): Reading {
  const [text, language, kind] = [decodeText(bytes), languageOf(path), settingsKindOf(path)];
  const isAllTests = language !== "rust" || /(^|\/)tests(\/|\.rs$)|_tests?\.rs$/.test(path);
  return { outline: language && outlineOf(text, language, isAllTests), settings: kind && settingsOf(text, kind) };
}

/** Whether a file holds tests of these checks, or settings of a runner. */
function watchedBy(checks: Check[]): (path: string) => boolean {
  const patterns = checks.flatMap(({ tests }) => tests ? [rulesOf(tests)] : []);
  const usesUsualNames = patterns.length < checks.length;
  return (path) => {
    if (settingsKindOf(path)) return true;
    const language = languageOf(path);
    // No pattern can single out the tests inside Rust's source files.
    if ((usesUsualNames || language === "rust") && hasTestName(path)) return true;
    return language !== undefined && patterns.some((rules) => rules.ignores(path));
  };
}

/** Keeps the project's tests and the definitions of its checks as they are now, and returns the ID of that baseline. */
export function keepOutlines(workspace: string, project: Project, tree: Tree, deadline: Deadline): string {
  const { root, rules: { checks, wrappers } } = project;
  const folder = folderOf(workspace, root);
  const limit = deadline.within(MAX_OUTLINING_MS);
  const definitions = Object.fromEntries(
    checks.flatMap(({ commands }) => commands).map((text) => [nameFor(text), definitionOf(text, root, wrappers)]),
  );
  const kept = baselinesIn(folder);
  const earlier = kept[0] && load(folder, kept[0].id);
  const isWatched = watchedBy(checks);
  const rows: string[] = [];
  let chars = 0;
  for (const [path, file] of tree.files().entries().filter(([path]) => isWatched(path)).take(MAX_FILES)) {
    const content = file.content.slice(1, 1 + CONTENT_CHARS);
    const known = earlier?.files.get(path);
    let reading = known?.content === content ? known.reading : undefined;
    const bytes = reading || limit.hasPassed || chars > MAX_BASELINE_CHARS ? undefined : bytesOf(root, path);
    // A file that changed after the scan would be kept under another content's digest.
    if (bytes && createHash("sha256").update(bytes).digest("base64url").startsWith(content)) {
      reading = readingOf(path, bytes);
    }
    rows.push(JSON.stringify([path, { content, reading: chars > MAX_BASELINE_CHARS ? undefined : reading }]));
    chars += rows.at(-1)!.length;
  }
  const body = Buffer.from(`{"files":[${rows.join()}],"definitions":${JSON.stringify(definitions)}}`);
  const id = sha256(body).slice(0, ID_CHARS);
  if (!outlinesOf(workspace, root).makeFolder()) return id;
  writeCacheFile(join(folder, id), `${FORMAT} ${id}`, body);
  kept.filter((other) => other.id !== id).forEach((other, place) => {
    if (place + 1 >= MAX_BASELINES || other.ageMs > MAX_AGE_MS) removeIfPresent(join(folder, other.id));
  });
  return id;
}

const counted = (count: number, noun: string, rest: string): string[] =>
  count > 0 ? [`${count} ${noun}${count === 1 ? "" : "s"} ${rest}`] : [];

function wordsFor({ tests, assertions, marks }: Losses): string[] {
  return [
    ...counted(tests, "test", "removed"),
    ...counted(assertions, "assertion", "removed or altered"),
    ...counted(marks.skip, "skip", "added"),
    ...counted(marks.xfail, "expected failure", "added"),
    ...counted(marks.only, "`only` mark", "added"),
    ...counted(marks.return, "early return", "added"),
  ];
}

function ofFiles(root: string, { files }: Baseline, paths: string[]): Weakening[] {
  let bytesLeft = MAX_COMPARED_BYTES;
  const changes = paths.flatMap((file) => {
    const known = files.get(file);
    // A full baseline may have had no room for a file that was there.
    if (known ? !known.reading : files.size >= MAX_FILES) return [];
    const bytes = bytesLeft > 0 ? bytesOf(root, file) : undefined;
    if (!bytes && statIfPresent(join(root, file))) return [];
    bytesLeft -= bytes?.length ?? 0;
    return [{ file, before: known?.reading, after: bytes && readingOf(file, bytes) }];
  });
  const losses = lossesOf(
    changes.map(({ file, before, after }) => ({ file, before: before?.outline, after: after?.outline })),
  );
  // Settings may move from one file to another, as from setup.cfg to pyproject.toml.
  const removedSettings = changes.flatMap(({ before, after }) =>
    before?.settings && !after?.settings?.limits.length ? [before.settings] : []
  );
  return changes.flatMap(({ file, before, after }) => {
    const own = before?.settings;
    const narrowed = after?.settings
      ? narrowedSettings([...removedSettings, ...own ? [own] : []], after.settings, own)
      : 0;
    const lost = losses.has(file) ? wordsFor(losses.get(file)!) : [];
    const words = !after && lost.length > 0 ? ["test file removed"] : lost;
    return [...words, ...counted(narrowed, "runner setting", "changed to run or require less")]
      .map((what) => ({ file, what }));
  });
}

function ofDefinitions({ root, rules }: Project, checks: Check[], { definitions }: Baseline): Weakening[] {
  return checks.flatMap(({ commands }) => commands).flatMap((text) => {
    const before = definitions[nameFor(text)];
    if (!before || Object.keys(before.files).length === 0) return [];
    const lost = lostSteps(before, definitionOf(text, root, rules.wrappers));
    return Map.groupBy(lost, ({ file, loss }) => `${loss} ${file}`).values().flatMap((group) => {
      const { file, loss } = group[0]!;
      const how = loss === "ignored" ? "can now fail unnoticed" : loss;
      return counted(group.length, "step", `of the check ${how}`).map((what) => ({ file, what }));
    }).toArray();
  });
}

/** One for each file, in the order of their paths. */
function merged(found: Weakening[]): Weakening[] {
  return Map.groupBy(found, ({ file }) => file).entries()
    .map(([file, all]) => ({ file, what: [...new Set(all.map(({ what }) => what))].join(", ") }))
    .toArray().sort((a, b) => a.file < b.file ? -1 : 1);
}

/** How the check was weakened since the baseline. Empty if that is missing or damaged. */
export function weakenedSince(
  workspace: string,
  project: Project,
  check: Check,
  baseline: string,
  tree: Tree,
): Weakening[] {
  const start = load(folderOf(workspace, project.root), baseline);
  if (!start) return [];
  const now = tree.files();
  const ownFiles = check.files && rulesOf(check.files);
  const changed = [...new Set([...start.files.keys(), ...now.keys()])]
    .filter((path) => start.files.get(path)?.content !== now.get(path)?.content.slice(1, 1 + CONTENT_CHARS))
    .filter(watchedBy([check]))
    .filter((path) => check.tests || (ownFiles?.ignores(path) ?? true));
  return merged([...ofFiles(project.root, start, changed), ...ofDefinitions(project, [check], start)]);
}

/** The same for all of the project's checks, but only in these files, which are relative to its root. */
export function weakenedIn(workspace: string, project: Project, baseline: string, paths: string[]): Weakening[] {
  const { root, rules: { checks } } = project;
  const start = load(folderOf(workspace, root), baseline);
  if (!start) return [];
  const named = new Set(
    paths.map((path) => posix.normalize(path.replaceAll(sep, "/"))).filter((path) => !/^(\.\.?(\/|$)|\/)/.test(path)),
  );
  const edited = [...named].filter(watchedBy(checks));
  let found = ofFiles(root, start, edited);
  // A new file may be an old one under another name, whose skips are not new.
  if (found.some(({ file }) => !start.files.has(file))) {
    const gone = start.files.keys().filter((path) => !named.has(path) && !statIfPresent(join(root, path)));
    found = ofFiles(root, start, [...edited, ...gone]);
  }
  const defines = Object.values(start.definitions).some(({ files }) =>
    Object.keys(files).some((file) => named.has(file))
  );
  return merged(
    [...found, ...defines ? ofDefinitions(project, checks, start) : []].filter(({ file }) => named.has(file)),
  );
}
