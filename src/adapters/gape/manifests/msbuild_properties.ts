import { posix } from "node:path";
import { decideCondition } from "./msbuild_conditions.ts";
import { mayBeSupplied, type SdkStage } from "./msbuild_sdk.ts";
import { joinPath, pathBetween, pathInTree, rebasedPath } from "./paths.ts";
import type { ManifestSource } from "./source.ts";
import { substitute } from "./variables.ts";
import type { Verdict } from "./verdict.ts";

/** Stands for the project's folder at the start of what MSBuild would make an absolute path. */
const PROJECT_FOLDER = "<project>/";
const PROPERTY = /\$\(([\w.-]{1,200})\)/g;
const FILE_ABOVE = /\$\(\[MSBuild\]::(GetPathOfFileAbove|GetDirectoryNameOfFileAbove)\(([^()]{1,500})\)\)/gi;
const TEXT_TEST = /\$\(([\w-]{1,200})\.(StartsWith|EndsWith|Contains)\(\s*(['"`])([^'"`$%@]*)\3\s*\)\)/gi;
/** Text that still holds a property, an item list or metadata. */
const UNEXPANDED = /[$@%]\(/;

/** The properties of one project, as they stand at a point of its evaluation. Their names ignore case. */
export class MsbuildProperties {
  readonly #values = new Map<string, string>();
  #stage: SdkStage = "start";

  /** No file can change a `framework` that the build gives. */
  constructor(readonly source: ManifestSource, readonly framework?: string) {
    const { name, ext } = posix.parse(source.fileName);
    this.set("MSBuildProjectDirectory", `${PROJECT_FOLDER}.`);
    this.set("MSBuildProjectFullPath", PROJECT_FOLDER + source.fileName);
    this.set("MSBuildProjectFile", source.fileName);
    this.set("MSBuildProjectName", name);
    this.set("MSBuildProjectExtension", ext);
  }

  get(name: string): string | undefined {
    return (/^TargetFramework$/i.test(name) ? this.framework : undefined) ?? this.#values.get(name.toLowerCase());
  }

  set(name: string, value: string): void {
    this.#values.set(name.toLowerCase(), value);
  }

  /** A value under a condition that only a build can decide. Unless it changes nothing, the property is unknown. */
  setPerhaps(name: string, value: string): void {
    if (this.get(name) !== value) this.set(name, `$(${name})`);
  }

  /** The SDK gives its defaults to the properties that are still empty. */
  passSdkStage(stage: SdkStage, defaults: Record<string, string>): void {
    this.#stage = stage;
    for (const [name, value] of Object.entries(defaults)) if (!this.get(name)) this.set(name, value);
  }

  /** An expanded path written in `folder`, as the project would write it. */
  fromProject(path: string, folder: string): string {
    if (path.startsWith(PROJECT_FOLDER)) return joinPath(".", path.slice(PROJECT_FOLDER.length));
    return rebasedPath(path, folder, this.source.folder);
  }

  #absolute(pathFromRoot: string): string {
    return PROJECT_FOLDER + pathBetween(this.source.folder, pathFromRoot);
  }

  #fileAbove(method: string, parameters: string, folder: string): string | undefined {
    const [first = "", second] = parameters.split(",").map((one) => one.trim().replace(/^['"`]|['"`]$/g, ""));
    const wantsFile = /^GetPath/i.test(method);
    const [fileName = "", start = "."] = wantsFile ? [first, second] : [second, first];
    const startFolder = pathInTree(this.source.folder, this.fromProject(start, folder));
    const [found] = startFolder ? this.source.tree.above(startFolder, fileName) : [];
    return found && this.#absolute(wantsFile ? found : posix.dirname(found));
  }

  /** Expands text that is written in a file of `folder`. A property that has no value stays as written. */
  expand(text: string, folder: string): string {
    const plain = substitute(
      text,
      PROPERTY,
      ([, name = ""]) => /^MSBuildThisFileDirectory$/i.test(name) ? `${this.#absolute(folder)}/` : this.get(name),
    );
    return substitute(
      plain,
      FILE_ABOVE,
      ([, method = "", parameters = ""]) => this.#fileAbove(method, parameters, folder),
    );
  }

  /** Text as a condition sees it, where a property that nothing sets is empty. */
  #valueInCondition(text: string, folder: string): string | undefined {
    // A build may be given another configuration than the project's default.
    if (/\$\((?:Configuration|Platform)[.)]/i.test(text)) return undefined;
    const tested = substitute(text, TEXT_TEST, ([, name, method = "", , part = ""]) => {
      const value = this.#valueInCondition(`$(${name})`, folder);
      if (value === undefined || value.includes(PROJECT_FOLDER)) return undefined;
      if (/^Contains$/i.test(method)) return String(value.includes(part));
      return String(/^StartsWith$/i.test(method) ? value.startsWith(part) : value.endsWith(part));
    });
    const isEmpty = (name: string): boolean =>
      this.get(name) === undefined && !name.includes(".") && !mayBeSupplied(name, this.#stage);
    const value = this.expand(tested.replace(PROPERTY, (whole, name: string) => isEmpty(name) ? "" : whole), folder);
    return UNEXPANDED.test(value) ? undefined : value;
  }

  /** `Exists` looks from the project's folder, or with `isBesideFile` from that of the condition's own file. */
  holds(condition: string | undefined, folder: string, isBesideFile = false): Verdict {
    const { tree, folder: projectFolder } = this.source;
    return decideCondition(condition ?? "", {
      valueOf: (text) => this.#valueInCondition(text, folder),
      exists: (path) =>
        tree.exists(pathInTree(projectFolder, this.fromProject(path, isBesideFile ? folder : projectFolder))),
    });
  }
}
