import { posix } from "node:path";
import type { Manifest, Requirement } from "./manifest.ts";
import { MsbuildEvaluation } from "./msbuild_evaluation.ts";
import type { ManifestSource } from "./source.ts";

interface Item {
  name: string;
  /** Empty if the item states none. */
  version: string;
}

/** The items of one type that a build may have, after each `Update` and `Remove`. Names ignore case. */
function itemsOf({ items, properties, source }: MsbuildEvaluation, type: string): Item[] {
  const found = new Map<string, Item[]>();
  for (const { element: { name: elementName, attributes, children }, folder, conditions } of items) {
    if (elementName.toLowerCase() !== type.toLowerCase()) continue;
    const verdicts = [...conditions, attributes.Condition].map((one) => properties.holds(one, folder));
    if (verdicts.includes(false)) continue;
    const isCertain = !verdicts.includes(undefined);
    const namesIn = (list: string = ""): string[] =>
      properties.expand(list, folder).split(";").map((name) => name.trim()).filter(Boolean);
    const metadata = (key: string): string | undefined =>
      Object.entries(attributes).find(([name]) => name.toLowerCase() === key)?.[1] ??
        children.find(({ name }) => name.toLowerCase() === key)?.text;
    const version = properties.expand(metadata("versionoverride") || metadata("version") || "", folder);
    const excluded = new Set(namesIn(attributes.Exclude).map((name) => name.toLowerCase()));
    for (const name of namesIn(attributes.Include)) {
      const isItemList = name.startsWith("@(");
      if (isItemList) source.unresolved.add(`the items ${name}`);
      if (isItemList || excluded.has(name.toLowerCase())) continue;
      const same = found.get(name.toLowerCase()) ?? [];
      same.push({ name, version });
      found.set(name.toLowerCase(), same);
    }
    for (const name of version ? namesIn(attributes.Update) : []) {
      const earlier = found.get(name.toLowerCase()) ?? [];
      const updated = earlier.slice(0, 1).map((item) => ({ ...item, version }));
      // Under a condition that only a build can decide, both versions are possible.
      if (isCertain) found.set(name.toLowerCase(), updated);
      else earlier.push(...updated);
    }
    if (isCertain) namesIn(attributes.Remove).forEach((name) => found.delete(name.toLowerCase()));
  }
  return [...found.values()].flat();
}

/** A project of C#, F# or Visual Basic: the format is the same. */
export function readMsbuildProject(bytes: Uint8Array, source: ManifestSource): Manifest {
  const evaluation = new MsbuildEvaluation(bytes, source);
  const common = { ecosystem: "nuget", scope: "runtime", external: true };
  const isOff = (property: string): boolean => evaluation.properties.get(property)?.toLowerCase() === "false";
  const centralItems = (type: string): Item[] =>
    isOff("ManagePackageVersionsCentrally") ? [] : itemsOf(evaluation, type);
  const central = Map.groupBy(centralItems("PackageVersion"), ({ name }) => name.toLowerCase());
  const packages = itemsOf(evaluation, "PackageReference").flatMap((item): Requirement[] => {
    const versions = item.version ? [item] : central.get(item.name.toLowerCase());
    if (!versions) source.unresolved.add(`the version of ${item.name}`);
    return (versions ?? [item]).map(({ version }) => ({ ...common, name: item.name, version }));
  });
  const globalItems = isOff("RestoreEnableGlobalPackageReference") ? [] : centralItems("GlobalPackageReference");
  const globals = globalItems.map((item) => ({ ...common, ...item, scope: "build" }));
  const projects = itemsOf(evaluation, "ProjectReference").map(({ name, version }): Requirement => {
    const path = evaluation.properties.fromProject(name.replaceAll("\\", "/"), source.folder);
    return { ...common, name: posix.parse(path).name, version, path: posix.dirname(path) };
  });
  return {
    runtime: "dotnet",
    ecosystem: "nuget",
    name: posix.parse(source.fileName).name,
    requirements: [...packages, ...globals, ...projects],
  };
}
