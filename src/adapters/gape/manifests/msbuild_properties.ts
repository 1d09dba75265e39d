import { posix } from "node:path";
import { joinPath, pathBetween, pathInTree, rebasedPath } from "./paths.ts";
import type { ManifestSource } from "./source.ts";
import { substitute } from "./variables.ts";

/** Stands for the project's folder at the start of what MSBuild would make an absolute path. */
const PROJECT_FOLDER = "<project>/";
const PROPERTY = /\$\(([\w.-]{1,200})\)/g;
const FILE_ABOVE = /\$\(\[MSBuild\]::(GetPathOfFileAbove|GetDirectoryNameOfFileAbove)\(([^()]{1,500})\)\)/gi;
const COMPARISON = /^'?([^'=!\s]*)'?\s*([=!])=\s*'?([^'=!\s]*)'?$/;
/** Properties that the SDK or the command line sets, so they may have a value that no file gives. */
const SUPPLIED_BY_BUILD =
  /^(?:_|Target|Runtime|MSBuild|NETCore|Using|IsTestProject|IsPackable|VisualStudio|(?:OS|Language|OutputType|AssemblyName)$)/i;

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

  #compares(comparison: string, folder: string): boolean | undefined {
    const [, left, operator, right] = COMPARISON.exec(comparison.trim()) ?? [];
    if (left === undefined || right === undefined) return undefined;
    // A build may be given another configuration than the project's default.
    if (/\$\((?:Configuration|Platform)\)/i.test(comparison)) return undefined;
    const isEmpty = (name: string): boolean => this.get(name) === undefined && !SUPPLIED_BY_BUILD.test(name);
    const sides = [left, right].map((side) =>
      this.expand(side.replace(PROPERTY, (whole, name: string) => isEmpty(name) ? "" : whole), folder).toLowerCase()
    );
    return sides.join().includes("$(") ? undefined : (sides[0] === sides[1]) === (operator === "=");
  }

  /** Decides comparisons joined by `and` and `or`. Undefined for what only a build can decide. */
  holds(condition: string | undefined, folder: string): boolean | undefined {
    if (!condition?.trim()) return true;
    const hasGrouping = /[()]/.test(condition.replace(/'[^']*'/g, "").replace(PROPERTY, ""));
    if (hasGrouping) return undefined;
    const alternatives = condition.split(/\sor\s/i).map((alternative) => {
      const verdicts = alternative.split(/\sand\s/i).map((comparison) => this.#compares(comparison, folder));
      if (verdicts.includes(false)) return false;
      return verdicts.includes(undefined) ? undefined : true;
    });
    if (alternatives.includes(true)) return true;
    return alternatives.includes(undefined) ? undefined : false;
  }
}
