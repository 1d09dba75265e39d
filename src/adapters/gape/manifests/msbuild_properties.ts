import { posix } from "node:path";
import { joinPath, pathBetween, pathInTree, rebasedPath } from "./paths.ts";
import type { ManifestSource } from "./source.ts";
import { substitute } from "./variables.ts";

/** Stands for the project's folder at the start of what MSBuild would make an absolute path. */
const PROJECT_FOLDER = "<project>/";
const PROPERTY = /\$\(([\w.-]{1,200})\)/g;
const FILE_ABOVE = /\$\(\[MSBuild\]::(GetPathOfFileAbove|GetDirectoryNameOfFileAbove)\(([^()]{1,500})\)\)/gi;
const COMPARISON = /^'?([^'=!\s]*)'?\s*([=!])=\s*'?([^'=!\s]*)'?$/;

/** The properties of one project, as they stand at a point of its evaluation. Their names ignore case. */
export class MsbuildProperties {
  readonly #values = new Map<string, string>();

  constructor(readonly source: ManifestSource) {
    this.set("MSBuildProjectDirectory", `${PROJECT_FOLDER}.`);
    this.set("MSBuildProjectName", posix.parse(source.fileName).name);
  }

  get(name: string): string | undefined {
    return this.#values.get(name.toLowerCase());
  }

  set(name: string, value: string): void {
    this.#values.set(name.toLowerCase(), value);
  }

  /** A value under a condition that only a build can decide. If it contradicts another, neither can be trusted. */
  setPerhaps(name: string, value: string): void {
    this.set(name, (this.get(name) ?? value) === value ? value : `$(${name})`);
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

  /** Decides one comparison. Undefined for any other condition, and for one that rests on what a build supplies. */
  holds(condition: string | undefined, folder: string): boolean | undefined {
    if (!condition?.trim()) return true;
    const [, left, operator, right] = COMPARISON.exec(condition.trim()) ?? [];
    if (left === undefined || right === undefined) return undefined;
    // `'$(X)' == ''` is how a default is given, so there a property with no value counts as empty.
    const unset = /^\$\(([\w.-]+)\)$/.exec(left)?.[1];
    if (right === "" && unset && this.get(unset) === undefined) return operator === "=" ? true : undefined;
    const sides = [left, right].map((side) => this.expand(side, folder).toLowerCase());
    // A build may be given another configuration or framework than the project's default.
    if (sides.join().includes("$(") || /\$\((?:Configuration|Platform)\)/i.test(condition)) return undefined;
    return (sides[0] === sides[1]) === (operator === "=");
  }
}
