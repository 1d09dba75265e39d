import { SourceMap, type SourceMapPayload } from "node:module";
import { dirname, join, relative, resolve } from "node:path";
import { filesBelow } from "../../src/platform/files.ts";
import { PROGRAM_NAME, VERSION } from "../../src/platform/program.ts";
import { PROJECT_ROOT } from "../project.ts";
import { bundle } from "./compile.ts";
import { executableName } from "./targets.ts";

/** Published beside the packages and not in them, so that the program never loads it. */
export const SOURCE_MAPS_FILE = `${PROGRAM_NAME}-${VERSION}-source-maps.json`;

/** By the file name that a stack frame shows. */
export type SourceMaps = Record<string, SourceMapPayload>;

const PORTABLE_SCRIPT = executableName("portable");

/** A project file by its path in the repository, and a dependency's by its package, version and path. */
function sourceName(path: string): string {
  const name = relative(PROJECT_ROOT, path).replaceAll("\\", "/");
  return name.replace(/^.*\/npm\/[^/]+\//, "npm:");
}

function readMap(folder: string, name: string): SourceMapPayload {
  const map = JSON.parse(Deno.readTextFileSync(join(folder, `${name}.map`))) as SourceMapPayload;
  return {
    ...map,
    sources: map.sources.map((source) => sourceName(resolve(folder, dirname(name), source ?? ""))),
    sourcesContent: [],
  };
}

/** A chunk's code, without the digests in the names of the chunks that it imports. */
function codeOf(folder: string, name: string): string {
  return Deno.readTextFileSync(join(folder, name)).replace(/-[A-Z0-9]{8}\.js/g, "");
}

/**
 * The shipped chunks are bundled without maps, because a map would put the checkout's path into the digest in each
 * chunk's name. Here they are bundled both ways, and paired by their code.
 */
async function chunkMaps(scratch: string): Promise<SourceMaps> {
  const shipped = join(scratch, "shipped");
  const mapped = join(scratch, "mapped");
  await bundle(shipped, "chunks");
  await bundle(mapped, "chunks", "main.ts", ["--sourcemap=external"]);
  const mappedNames = filesBelow(mapped).filter((name) => name.endsWith(".js"));
  const byCode = new Map(mappedNames.map((name) => [codeOf(mapped, name), name]));
  return Object.fromEntries(
    filesBelow(shipped).map((name) => {
      const twin = byCode.get(codeOf(shipped, name));
      if (!twin) throw new Error(`${name} has other code when it is bundled with a source map`);
      return [name, readMap(mapped, twin)];
    }),
  );
}

async function portableMap(scratch: string): Promise<SourceMapPayload> {
  const folder = join(scratch, "script");
  await bundle(folder, "script", "main.ts", ["--sourcemap=external"]);
  const map = readMap(folder, "main.js");
  // The script has a shebang before the bundle, and a semicolon is one line of a map.
  return { ...map, mappings: `;${map.mappings}` };
}

/** The maps of every target that this checkout builds. */
export async function buildSourceMaps(): Promise<SourceMaps> {
  const scratch = Deno.realPathSync(Deno.makeTempDirSync());
  try {
    return { [PORTABLE_SCRIPT]: await portableMap(scratch), ...await chunkMaps(scratch) };
  } finally {
    Deno.removeSync(scratch, { recursive: true });
  }
}

/** Lines and columns count from 1, as in a stack frame. */
function sourcePlace(map: SourceMap, line: number, column: number): string | undefined {
  const entry = map.findEntry(line - 1, column - 1);
  if (!("originalSource" in entry) || entry.generatedLine !== line - 1) return undefined;
  return `${entry.originalSource}:${entry.originalLine + 1}:${entry.originalColumn + 1}`;
}

/** An INTERNAL_ERROR's report with each frame as a place in the source. A frame that has none stays as it is. */
export function withSourcePlaces(report: string, maps: SourceMaps): string {
  const parsed: Record<string, SourceMap> = {};
  return report.replace(/([\w/-]+\.js):(\d+):(\d+)/g, (frame, file: string, line: string, column: string) => {
    // The bundler's prelude, on this line, is rewritten after the map is made, which shifts what follows it.
    const isShifted = file === PORTABLE_SCRIPT && line === "2";
    if (!maps[file] || isShifted) return frame;
    parsed[file] ??= new SourceMap(maps[file]);
    return sourcePlace(parsed[file], Number(line), Number(column)) ?? frame;
  });
}
