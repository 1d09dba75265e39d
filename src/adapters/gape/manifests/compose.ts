import { posix } from "node:path";
import { isObject, type JsonObject } from "../../../platform/json.ts";
import { imageDependency } from "./image.ts";
import { asList, asTable, type Manifest, nonEmptyText, requireTable, type Service, stringsIn } from "./manifest.ts";
import { pathInTree, rebasedPath } from "./paths.ts";
import { type ManifestSource, MAX_INCLUDES, type ParsedFile } from "./source.ts";
import { expandShellVariables } from "./variables.ts";
import { parseYaml } from "./yaml.ts";

export const COMPOSE_FILE_NAME = /^(?:docker-)?compose(?:[.-][\w.-]+)?\.ya?ml$/;

type ComposeFile = ParsedFile<JsonObject>;

function parseCompose(bytes: Uint8Array): JsonObject {
  return requireTable(parseYaml(bytes));
}

/** Compose also starts a service after those whose links, volumes or namespaces it uses. */
function awaitedBy({ depends_on, links, volumes_from, network_mode, ipc, pid }: JsonObject): string[] {
  const expanded = (values: unknown): string[] => stringsIn(values).map((one) => expandShellVariables(one));
  const linked = expanded([...asList(links), ...asList(volumes_from)]).filter((one) => !one.startsWith("container:"));
  return [
    ...isObject(depends_on) ? Object.keys(depends_on) : expanded(depends_on),
    ...linked.map((one) => one.replace(/:.*/, "")),
    ...expanded([network_mode, ipc, pid]).flatMap((mode) => /^service:(.+)/.exec(mode)?.[1] ?? []),
  ];
}

/** The service that another `extends`. `chain` holds those that led here, to end a cycle. */
function baseOf(extended: unknown, file: ComposeFile, source: ManifestSource, chain: string[]): Service | undefined {
  const name = nonEmptyText(extended) ?? nonEmptyText(asTable(extended).service);
  if (!name) return undefined;
  const written = nonEmptyText(asTable(extended).file);
  const home = written ? source.include(file.folder, expandShellVariables(written), parseCompose) : file;
  if (!home) return undefined;
  const key = `${home.path}#${name}`;
  const isEndless = chain.includes(key) || chain.length >= MAX_INCLUDES;
  if (Object.hasOwn(asTable(home.content.services), name) && !isEndless) {
    return serviceOf(name, home, source, [...chain, key]);
  }
  source.unresolved.add(`the service ${name}`);
}

function serviceOf(name: string, file: ComposeFile, source: ManifestSource, chain: string[] = []): Service {
  const body = asTable(asTable(file.content.services)[name]);
  const { image, build } = body;
  const base = baseOf(body.extends, file, source, chain);
  const context = nonEmptyText(build) ?? nonEmptyText(asTable(build).context);
  const rebased = (path: string): string => rebasedPath(expandShellVariables(path), file.folder, source.folder);
  const inheritedContext = base?.buildContext ?? (build ? rebased(".") : undefined);
  const buildContext = context ? rebased(context) : inheritedContext;
  const named = typeof image === "string" ? imageDependency(expandShellVariables(image), "image") : base?.image;
  return {
    name,
    // Beside `build`, the image is the name of what is built.
    image: buildContext ? undefined : named,
    buildContext,
    dependsOn: [...base?.dependsOn ?? [], ...awaitedBy(body)],
  };
}

/** The files of one entry of `include`. Their paths all start from its `project_directory`, or its first file's folder. */
function includedBy(entry: unknown, parent: ComposeFile, source: ManifestSource): ComposeFile[] {
  const { path = entry, project_directory: written } = asTable(entry);
  const files = stringsIn(path).flatMap((one) =>
    source.include(parent.folder, expandShellVariables(one), parseCompose) ?? []
  );
  const given = typeof written === "string" ? pathInTree(parent.folder, expandShellVariables(written)) : undefined;
  if (typeof written === "string" && given === undefined) source.unresolved.add(`the folder ${written}`);
  return files.map((file) => ({ ...file, folder: given ?? (files[0] ?? file).folder }));
}

export function readCompose(bytes: Uint8Array, source: ManifestSource): Manifest {
  const files = new Map([[source.path, { path: source.path, folder: source.folder, content: parseCompose(bytes) }]]);
  const homeFolders = new Map<string, string | undefined>();
  const services: Service[] = [];
  // A Map's loop also visits what is added during it, and each key once.
  for (const file of files.values()) {
    const homeFolder = homeFolders.get(file.path);
    for (const name of Object.keys(asTable(file.content.services))) {
      services.push(homeFolder ? { name, dependsOn: [], homeFolder } : serviceOf(name, file, source));
    }
    for (const included of asList(file.content.include).flatMap((entry) => includedBy(entry, file, source))) {
      if (files.has(included.path)) continue;
      files.set(included.path, included);
      homeFolders.set(
        included.path,
        COMPOSE_FILE_NAME.test(posix.basename(included.path)) ? posix.dirname(included.path) : homeFolder,
      );
    }
  }
  return { runtime: "compose", ecosystem: "oci", requirements: [], services };
}
