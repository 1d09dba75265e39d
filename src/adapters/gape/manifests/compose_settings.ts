import { isObject } from "../../../platform/json.ts";
import { imageDependency } from "./image.ts";
import { asTable, nonEmptyText, type Service, stringsIn } from "./manifest.ts";
import { expandShellVariables } from "./variables.ts";
import type { Cleared } from "./yaml.ts";

/**
 * What a snapshot needs of a service. A setting is a table under Compose's own key, so that all merge and clear alike:
 * a list has a key for each entry, and a lone text has the key `value`.
 */
export type Settings = Map<string, Map<string, string>>;

const TEXTS = ["image", "network_mode", "ipc", "pid"];
const LISTS = ["depends_on", "links", "volumes_from"];

/** `rebased` turns a path of the service's file into one of the manifest. */
export function settingsOf(service: unknown, rebased: (path: string) => string): Settings {
  const body = asTable(service);
  const settings: Settings = new Map();
  for (const key of TEXTS) {
    const text = body[key];
    if (typeof text === "string") settings.set(key, new Map([["value", expandShellVariables(text)]]));
  }
  for (const key of LISTS) {
    const list = body[key];
    const entries = isObject(list) ? Object.keys(list) : stringsIn(list).map((one) => expandShellVariables(one));
    if (entries.length > 0) settings.set(key, new Map(entries.map((one) => [one, one])));
  }
  const context = nonEmptyText(body.build) ?? nonEmptyText(asTable(body.build).context);
  if (body.build) settings.set("build", new Map(context ? [["context", rebased(expandShellVariables(context))]] : []));
  return settings;
}

export function clearedBelow(cleared: Cleared | undefined, key: string): Cleared | undefined {
  return cleared === true ? true : cleared?.get(key);
}

/** The later settings laid over what `cleared` leaves of the earlier ones. */
export function mergeSettings(earlier: Settings | undefined, later: Settings | undefined, cleared?: Cleared): Settings {
  const merged: Settings = new Map();
  for (const [key, entries] of earlier ?? []) {
    const below = clearedBelow(cleared, key);
    if (below !== true) merged.set(key, new Map([...entries].filter(([entry]) => below?.get(entry) !== true)));
  }
  for (const [key, entries] of later ?? []) merged.set(key, new Map([...merged.get(key) ?? [], ...entries]));
  return merged;
}

/** A `build` that has no context after all merging is built in its project's folder. */
export function withDefaultContext(settings: Settings, projectFolder: string): Settings {
  if (!settings.has("build")) return settings;
  return mergeSettings(new Map([["build", new Map([["context", projectFolder]])]]), settings);
}

export function serviceOf(name: string, settings: Settings): Service {
  const valuesOf = (...keys: string[]): string[] => keys.flatMap((key) => [...settings.get(key)?.values() ?? []]);
  const [[image], [buildContext]] = [valuesOf("image"), valuesOf("build")];
  const linked = valuesOf("links", "volumes_from").filter((one) => !one.startsWith("container:"));
  return {
    name,
    // Beside `build`, the image is the name of what is built.
    image: image && !buildContext ? imageDependency(image, "image") : undefined,
    buildContext,
    // Compose also starts a service after those whose links, volumes or namespaces it uses.
    dependsOn: [
      ...valuesOf("depends_on"),
      ...linked.map((one) => one.replace(/:.*/, "")),
      ...valuesOf("network_mode", "ipc", "pid").flatMap((mode) => /^service:(.+)/.exec(mode)?.[1] ?? []),
    ],
  };
}
