import { MsbuildProperties } from "./msbuild_properties.ts";
import { pathBetween, pathInTree } from "./paths.ts";
import type { ManifestSource } from "./source.ts";
import { parseXmlInOrder, type XmlElement } from "./xml.ts";

/** Imports from the installed tools, which are no part of a project. */
const TOOLSET_IMPORT = /\$\((?:MSBuild(?:Tools|Bin|Extensions|SDKs)Path|VSToolsPath|FSharpTargetsPath)/i;

/** An item as written, with the folder of its file and the conditions around it. */
export interface PlacedItem {
  element: XmlElement;
  folder: string;
  conditions: (string | undefined)[];
}

function parseProject(bytes: Uint8Array): XmlElement {
  return parseXmlInOrder(bytes, "Project");
}

/** MSBuild reads all properties and imports in order, and only then the items. This is that first pass. */
export class MsbuildEvaluation {
  readonly properties: MsbuildProperties;
  readonly items: PlacedItem[] = [];
  readonly #imported: Set<string>;

  constructor(bytes: Uint8Array, readonly source: ManifestSource) {
    this.properties = new MsbuildProperties(source);
    this.#imported = new Set([source.path]);
    const project = parseProject(bytes);
    this.#importNearest("Directory.Build.props");
    this.#importNearest("Directory.Packages.props");
    this.#visit(project, source.folder, []);
    this.#importNearest("Directory.Build.targets");
  }

  #importNearest(fileName: string): void {
    const [path] = this.source.tree.above(this.source.folder, fileName);
    if (path) this.#import(pathBetween(this.source.folder, path), []);
  }

  /** MSBuild imports each file once. */
  #import(pathFromProject: string, conditions: PlacedItem["conditions"]): void {
    const file = this.source.include(this.source.folder, pathFromProject, parseProject);
    if (!file || this.#imported.has(file.path)) return;
    this.#imported.add(file.path);
    this.#visit(file.content, file.folder, conditions);
  }

  #visitImport({ attributes }: XmlElement, folder: string, conditions: PlacedItem["conditions"]): void {
    const { Project: written, Sdk: sdk, Condition: condition } = attributes;
    if (!written || sdk || TOOLSET_IMPORT.test(written)) return;
    if (this.properties.holds(condition, folder) === false) return;
    const path = this.properties.fromProject(this.properties.expand(written, folder), folder);
    const isGuardedByExists = /^\s*Exists\s*\(/i.test(condition ?? "");
    const isMissing = !path.includes("$(") && !this.source.tree.has(pathInTree(this.source.folder, path) ?? "");
    if (isGuardedByExists && isMissing) return;
    this.#import(path, isGuardedByExists ? conditions : [...conditions, condition]);
  }

  #define({ name, text, attributes }: XmlElement, folder: string, conditions: PlacedItem["conditions"]): void {
    const verdicts = [...conditions, attributes.Condition].map((one) => this.properties.holds(one, folder));
    if (verdicts.includes(false)) return;
    const value = this.properties.expand(text, folder);
    if (verdicts.includes(undefined)) this.properties.setPerhaps(name, value);
    else this.properties.set(name, value);
  }

  /** Only the first branch that holds is taken. After one that only a build can decide, none is certain. */
  #choose({ children: branches }: XmlElement, folder: string, outer: PlacedItem["conditions"]): void {
    let conditions = outer;
    for (const branch of branches) {
      const verdict = this.properties.holds(branch.attributes.Condition, folder);
      if (verdict === false) continue;
      if (verdict === undefined) conditions = [...outer, "undecided"];
      this.#visit(branch, folder, conditions);
      if (verdict) return;
    }
  }

  #visit(parent: XmlElement, folder: string, outer: PlacedItem["conditions"]): void {
    for (const element of parent.children) {
      const { name, attributes, children } = element;
      const condition = attributes.Condition;
      // A group's condition is decided before its own properties can change the answer.
      const verdict = name === "ItemGroup" ? undefined : this.properties.holds(condition, folder);
      if (verdict === false) continue;
      const conditions = verdict ? outer : [...outer, condition];
      if (name === "Import") this.#visitImport(element, folder, outer);
      else if (name === "PropertyGroup") children.forEach((child) => this.#define(child, folder, conditions));
      else if (name === "ItemGroup") this.items.push(...children.map((element) => ({ element, folder, conditions })));
      else if (name === "Choose") this.#choose(element, folder, conditions);
      else if (name === "ImportGroup") this.#visit(element, folder, conditions);
    }
  }
}
