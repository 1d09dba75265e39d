import { posix } from "node:path";
import type { JsonObject } from "../../../platform/json.ts";
import {
  clearedBelow,
  mergeSettings,
  serviceOf,
  type Settings,
  settingsOf,
  withDefaultContext,
} from "./compose_settings.ts";
import {
  asList,
  asTable,
  type Manifest,
  nonEmptyText,
  type PlacedManifest,
  requireTable,
  stringsIn,
} from "./manifest.ts";
import { joinPath, pathBetween, pathInTree, rebasedPath } from "./paths.ts";
import { type ManifestSource, MAX_INCLUDES, type ParsedFile } from "./source.ts";
import { expandShellVariables } from "./variables.ts";
import { type Cleared, parseYamlStream } from "./yaml.ts";

export const COMPOSE_FILE_NAME = /^(?:docker-)?compose(?:[.-][\w.-]+)?\.ya?ml$/;

/** Given no `-f`, Compose takes the first of each list that it finds. */
const DEFAULT_FILES = ["compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml"];
const OVERRIDE_FILES = ["compose", "docker-compose"].flatMap((
  stem,
) => [`${stem}.override.yml`, `${stem}.override.yaml`]);

/** One YAML document. `cleared` starts at its services. */
interface Layer {
  services: JsonObject;
  include: unknown[];
  cleared?: Cleared;
}

type ComposeFile = ParsedFile<Layer[]>;

interface Definition {
  settings: Settings;
  /** The folder of the included manifest that defines it, unless a later file has changed it. */
  homeFolder?: string;
}

type Definitions = Map<string, Definition>;

function parseCompose(bytes: Uint8Array): Layer[] {
  const documents = parseYamlStream(bytes).filter(({ value }) => value !== null);
  if (documents.length === 0) throw new SyntaxError("no document");
  return documents.map(({ value, cleared }) => {
    const { services, include } = requireTable(value);
    return { services: asTable(services), include: asList(include), cleared: clearedBelow(cleared, "services") };
  });
}

/** Lays one document's services over earlier ones, in place. */
function mergeInto(earlier: Definitions, later: Definitions, cleared?: Cleared): void {
  if (cleared === true) earlier.clear();
  for (const [name, below] of cleared instanceof Map ? cleared : []) {
    const known = earlier.get(name);
    if (below === true) earlier.delete(name);
    else if (known) earlier.set(name, { settings: mergeSettings(known.settings, undefined, below) });
  }
  for (const [name, definition] of later) {
    const known = earlier.get(name);
    earlier.set(name, known ? { settings: mergeSettings(known.settings, definition.settings) } : definition);
  }
}

/** Merges the files of one manifest in Compose's order: includes, then `extends`, then document upon document. */
class ComposeLoader {
  /** The files whose services have been merged. Each is merged once, which ends a cycle. */
  readonly merged = new Set<string>();
  readonly #extended = new Map<string, Settings | undefined>();

  constructor(readonly source: ManifestSource) {}

  #include(folder: string, written: string): ComposeFile | undefined {
    return this.source.include(folder, expandShellVariables(written), parseCompose);
  }

  /** A service that is extended, as all of its file's documents give it. */
  #serviceInFile(name: string, file: ComposeFile, depth: number): Settings | undefined {
    const key = JSON.stringify([file.path, name]);
    if (!this.#extended.has(key)) {
      // While it is being read it has no settings, which ends a cycle.
      this.#extended.set(key, undefined);
      const definitions: Definitions = new Map();
      for (const layer of file.content) {
        const own = Object.hasOwn(layer.services, name) && this.#service(name, layer, file, new Map(), depth);
        const cleared = clearedBelow(layer.cleared, name);
        mergeInto(definitions, new Map(own ? [[name, { settings: own }]] : []), cleared && new Map([[name, cleared]]));
      }
      this.#extended.set(key, definitions.get(name)?.settings);
    }
    return this.#extended.get(key);
  }

  #baseOf(
    extended: unknown,
    layer: Layer,
    file: ComposeFile,
    included: Definitions,
    depth: number,
  ): Settings | undefined {
    const name = nonEmptyText(extended) ?? nonEmptyText(asTable(extended).service);
    if (!name) return undefined;
    const written = nonEmptyText(asTable(extended).file);
    const home = written ? this.#include(file.folder, written) : file;
    if (!home) return undefined;
    const find = (): Settings | undefined => {
      if (written) return this.#serviceInFile(name, home, depth + 1);
      if (!Object.hasOwn(layer.services, name)) return included.get(name)?.settings;
      return this.#service(name, layer, file, included, depth + 1);
    };
    const base = depth < MAX_INCLUDES ? find() : undefined;
    if (!base) this.source.unresolved.add(`the service ${name}`);
    return base;
  }

  #service(name: string, layer: Layer, file: ComposeFile, included: Definitions, depth: number): Settings {
    const body = layer.services[name];
    const cleared = clearedBelow(layer.cleared, name);
    const written = settingsOf(body, (path) => rebasedPath(path, file.folder, this.source.folder));
    const own = mergeSettings(included.get(name)?.settings, written, cleared);
    const base = this.#baseOf(asTable(body).extends, layer, file, included, depth);
    // A tag on a whole service, or on all of them, is aimed at earlier files and leaves `extends` alone.
    return mergeSettings(base, own, cleared === true ? undefined : cleared);
  }

  /** One entry of `include`. Its paths all start from its `project_directory`, or its first file's folder. */
  #included(entry: unknown, parent: ComposeFile): Definitions {
    const { path = entry, project_directory: written } = asTable(entry);
    const files = stringsIn(path).flatMap((one) => this.#include(parent.folder, one) ?? []);
    const given = typeof written === "string" ? pathInTree(parent.folder, expandShellVariables(written)) : undefined;
    if (typeof written === "string" && given === undefined) this.source.unresolved.add(`the folder ${written}`);
    const [first] = files;
    if (!first) return new Map();
    const isElsewhere = COMPOSE_FILE_NAME.test(posix.basename(first.path)) && first.folder !== this.source.folder;
    const definitions = this.project(files, given ?? first.folder);
    if (isElsewhere && files.length === 1) definitions.forEach((one) => one.homeFolder ??= first.folder);
    return definitions;
  }

  project(files: ComposeFile[], folder: string): Definitions {
    const definitions: Definitions = new Map();
    for (const file of files.map((one) => ({ ...one, folder }))) {
      if (this.merged.has(file.path)) continue;
      this.merged.add(file.path);
      for (const layer of file.content) {
        const included: Definitions = new Map(layer.include.flatMap((entry) => [...this.#included(entry, file)]));
        const own = Object.keys(layer.services).map((name): [string, Definition] => [
          name,
          { settings: this.#service(name, layer, file, included, 0) },
        ]);
        mergeInto(included, new Map(), layer.cleared);
        mergeInto(definitions, new Map([...included, ...own]), layer.cleared);
      }
    }
    const context = pathBetween(this.source.folder, folder);
    definitions.forEach((one) => one.settings = withDefaultContext(one.settings, context));
    return definitions;
  }
}

/** A tag inside a service that extends another is aimed at that one. */
function clearsEarlierFiles({ services, cleared }: Layer): boolean {
  return cleared === true || [...cleared ?? []].some(([name]) => !asTable(services[name]).extends);
}

export function readCompose(bytes: Uint8Array, source: ManifestSource): Manifest {
  const { path, folder, tree } = source;
  const firstOf = (names: string[]): string | undefined =>
    names.map((name) => joinPath(folder, name)).find((one) => tree.has(one));
  const content = parseCompose(bytes);
  const [defaultPath, overridePath] = [firstOf(DEFAULT_FILES), firstOf(OVERRIDE_FILES)];
  const override = path === defaultPath && overridePath ? tree.parse(overridePath, parseCompose) : undefined;
  const loader = new ComposeLoader(source);
  const definitions = loader.project([{ path, folder, content }, ...override ? [override] : []], folder);
  const services = [...definitions].map(([name, { settings, homeFolder }]) =>
    homeFolder ? { name, dependsOn: [], homeFolder } : serviceOf(name, settings)
  );
  const isUnmerged = (name: string): boolean => {
    const other = joinPath(folder, name);
    return COMPOSE_FILE_NAME.test(name) && tree.has(other) && !loader.merged.has(other) && other !== overridePath;
  };
  if (path !== defaultPath && content.some(clearsEarlierFiles) && tree.byName.keys().some(isUnmerged)) {
    source.unresolved.add("what !reset or !override takes from other files, which depends on -f");
  }
  // The default file is a project of its own, whatever includes it.
  const merged = [...loader.merged].filter((one) => one !== defaultPath || one === path);
  return { runtime: "compose", ecosystem: "oci", requirements: [], services, merged };
}

/** A file that another of its folder has merged keeps only its services' names: the merged settings are what count. */
export function withoutMergedSettings(manifests: PlacedManifest[]): PlacedManifest[] {
  const byFolder = Map.groupBy(manifests.filter(({ merged }) => merged), ({ folder }) => folder);
  return manifests.map((manifest) => {
    const mergers = byFolder.get(manifest.folder)?.filter(({ path, merged }) =>
      merged?.includes(manifest.path) && !manifest.merged?.includes(path)
    );
    if (!manifest.services || !mergers?.length) return manifest;
    const kept = new Set(mergers.flatMap(({ services = [] }) => services.map(({ name }) => name)));
    const services = manifest.services.filter(({ name }) => kept.has(name))
      .map(({ name, homeFolder }) => ({ name, homeFolder, dependsOn: [] }));
    return { ...manifest, services, unresolved: [] };
  });
}
