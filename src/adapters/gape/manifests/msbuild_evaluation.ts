import { MsbuildProperties } from "./msbuild_properties.ts";
import { earlyDefaults, lateDefaults } from "./msbuild_sdk.ts";
import { filesMatching, hasWildcard } from "./msbuild_wildcards.ts";
import { pathBetween, pathInTree } from "./paths.ts";
import type { ManifestSource } from "./source.ts";
import { parseXmlInOrder, type XmlElement } from "./xml.ts";

/** Imports from the installed tools, which are no part of a project. */
const TOOLSET_IMPORT = /\$\((?:MSBuild(?:Tools|Bin|Extensions|SDKs)Path|VSToolsPath|FSharpTargetsPath)/i;
const REFERENCE = /^(?:Package|Project)Reference$/i;

/** An item as written, with the folder of its file. */
export interface PlacedItem {
  element: XmlElement;
  folder: string;
  /** It is decided once all properties are known. */
  groupCondition?: string;
  /** False inside an import or a branch that only a build can decide. */
  isCertain: boolean;
}

export function parseProject(bytes: Uint8Array): XmlElement {
  return parseXmlInOrder(bytes, "Project");
}

/** MSBuild reads all properties and imports in order, and only then the items. This is that first pass. */
export class MsbuildEvaluation {
  readonly properties: MsbuildProperties;
  readonly items: PlacedItem[] = [];
  /** The default metadata of each type of item. */
  readonly definitions: PlacedItem[] = [];
  readonly #imported: Set<string>;

  /** `framework` is the one being built, of a project that has several. */
  constructor(project: XmlElement, readonly source: ManifestSource, framework?: string) {
    const properties = this.properties = new MsbuildProperties(source, framework);
    const sdk = project.attributes.Sdk ?? "";
    this.#imported = new Set([source.path]);
    this.#importNearest("Directory.Build.props", "ImportDirectoryBuildProps");
    this.#importNearest("Directory.Packages.props", "ImportDirectoryPackagesProps");
    properties.passSdkStage("props", earlyDefaults(sdk, source.fileName));
    this.#visit(project, source.folder, true);
    properties.passSdkStage("targets", lateDefaults(sdk, source.fileName, (name) => properties.get(name)));
    this.#importNearest("Directory.Build.targets", "ImportDirectoryBuildTargets");
  }

  #importNearest(fileName: string, switchName: string): void {
    const [path] = this.source.tree.above(this.source.folder, fileName);
    const setting = this.properties.get(switchName)?.toLowerCase() || "true";
    const isOpen = setting.includes("$(");
    if (path && (setting === "true" || isOpen)) this.#import(pathBetween(this.source.folder, path), !isOpen);
  }

  /** MSBuild imports each file once. */
  #import(pathFromProject: string, isCertain: boolean): void {
    const file = this.source.include(this.source.folder, pathFromProject, parseProject);
    if (!file || this.#imported.has(file.path)) return;
    this.#imported.add(file.path);
    this.#visit(file.content, file.folder, isCertain);
  }

  #visitImport({ attributes }: XmlElement, folder: string, isCertain: boolean): void {
    const { Project: written, Sdk: sdk, Condition: condition = "" } = attributes;
    if (!written || sdk || TOOLSET_IMPORT.test(written)) return;
    for (const one of this.properties.expand(written, folder).split(";").filter((one) => one.trim())) {
      const path = this.properties.fromProject(one.trim(), folder);
      if (hasWildcard(path)) {
        filesMatching(path, this.source).forEach((match) => this.#import(match, isCertain));
        continue;
      }
      // An optional file that is ignored, or outside the tree, holds one person's settings.
      const isMissing = !path.includes("$(") && !this.source.tree.has(pathInTree(this.source.folder, path) ?? "");
      if (!isMissing || !/^\s*Exists\s*\(/i.test(condition)) this.#import(path, isCertain);
    }
  }

  #define({ name, text, attributes }: XmlElement, folder: string, isCertain: boolean): void {
    const verdict = this.properties.holds(attributes.Condition, folder);
    if (verdict === false) return;
    const value = this.properties.expand(text, folder);
    if (verdict && isCertain) this.properties.set(name, value);
    else this.properties.setPerhaps(name, value);
  }

  /** Only the first branch that holds is taken. After one that only a build can decide, none is certain. */
  #choose({ children: branches }: XmlElement, folder: string, isCertain: boolean): void {
    for (const branch of branches) {
      const verdict = this.properties.holds(branch.attributes.Condition, folder);
      if (verdict === false) continue;
      if (verdict === undefined) isCertain = false;
      this.#visit(branch, folder, isCertain);
      if (verdict) return;
    }
  }

  /** A target runs only in a build. */
  #noteTarget({ attributes, children }: XmlElement): void {
    const items = children.filter(({ name }) => name === "ItemGroup").flatMap((group) => group.children);
    if (items.some(({ name, attributes }) => REFERENCE.test(name) && (attributes.Include ?? attributes.Remove))) {
      this.source.unresolved.add(`the references in the target ${attributes.Name}`);
    }
  }

  #visit(parent: XmlElement, folder: string, isOuterCertain: boolean): void {
    for (const element of parent.children) {
      const { name, attributes: { Condition: condition }, children } = element;
      if (name === "ItemGroup" || name === "ItemDefinitionGroup") {
        const placed = children.map((element) => ({
          element,
          folder,
          groupCondition: condition,
          isCertain: isOuterCertain,
        }));
        (name === "ItemGroup" ? this.items : this.definitions).push(...placed);
        continue;
      }
      // A group's condition is decided before its own properties can change the answer.
      const verdict = this.properties.holds(condition, folder, name.startsWith("Import") || name === "PropertyGroup");
      const isCertain = isOuterCertain && verdict === true;
      if (name === "Target") this.#noteTarget(element);
      else if (verdict === false) continue;
      else if (name === "Import") this.#visitImport(element, folder, isCertain);
      else if (name === "PropertyGroup") children.forEach((child) => this.#define(child, folder, isCertain));
      else if (name === "Choose") this.#choose(element, folder, isCertain);
      else if (name === "ImportGroup") this.#visit(element, folder, isCertain);
    }
  }
}
