import { posix } from "node:path";
import type { PlacedManifest, Requirement } from "./manifests/manifest.ts";

/** A folder, then each one above it, up to ".". */
function* folderAndAncestors(folder: string): Generator<string> {
  for (; folder !== "."; folder = posix.dirname(folder)) yield folder;
  yield ".";
}

function joinPath(folder: string, path: string): string {
  return posix.join(folder, path.replaceAll("\\", "/"), ".").replace(/\/$/, "");
}

/** Deno and npm packages share workspaces and may name one another. */
function familyOf(ecosystem: string): string {
  return ecosystem === "jsr" ? "npm" : ecosystem;
}

/** A folder is a member when a glob matches it, and no glob that starts with `!` does. */
function isMemberPath(path: string, globs: string[]): boolean {
  const matched = globs.filter((glob) => posix.matchesGlob(path, joinPath(".", glob.replace(/^!/, ""))));
  return matched.length > 0 && !matched.some((glob) => glob.startsWith("!"));
}

/** Siblings are the components of one tree. This finds the one that a manifest refers to, by path or by name. */
export class Siblings {
  readonly #byFolder: Map<string, PlacedManifest[]>;
  readonly #byName: Map<string, PlacedManifest[]>;
  readonly #members = new Map<PlacedManifest, Set<string>>();

  constructor(readonly manifests: PlacedManifest[]) {
    this.#byFolder = Map.groupBy(manifests, ({ folder }) => folder);
    this.#byName = Map.groupBy(manifests.filter(({ name }) => name), (one) => `${familyOf(one.ecosystem)} ${one.name}`);
  }

  /** The nearest component at or above a folder. */
  ownerOf(folder: string): string {
    return folderAndAncestors(folder).find((candidate) => this.#byFolder.has(candidate)) ?? ".";
  }

  /** The component that owns a path, given relative to a folder. Undefined for a URL or a place outside the root. */
  ownerAt(folder: string, path: string): string | undefined {
    const isRelativePath = !/^[/\\~$]|:/.test(path);
    const target = joinPath(folder, path);
    const leavesRoot = target === ".." || target.startsWith("../");
    return isRelativePath && !leavesRoot ? this.ownerOf(target) : undefined;
  }

  /** The folders of a workspace's members. */
  membersOf(workspace: PlacedManifest): Set<string> {
    const members = this.#members.get(workspace) ?? this.#findMembers(workspace);
    this.#members.set(workspace, members);
    return members;
  }

  #findMembers(workspace: PlacedManifest): Set<string> {
    const members = new Set<string>();
    const globs = workspace.members ?? [];
    if (globs.length === 0) return members;
    for (const { folder, ecosystem } of this.manifests) {
      if (folder === workspace.folder || familyOf(ecosystem) !== familyOf(workspace.ecosystem)) continue;
      if (isMemberPath(posix.relative(`/${workspace.folder}`, `/${folder}`), globs)) members.add(folder);
    }
    return members;
  }

  #isInWorkspace({ folder }: PlacedManifest, workspace: PlacedManifest): boolean {
    if (workspace.members === undefined) return false;
    return workspace.folder === folder || this.membersOf(workspace).has(folder);
  }

  /** The manifests of the same family in this manifest's folder and above it, nearest first. */
  #enclosingManifests({ folder, ecosystem }: PlacedManifest): PlacedManifest[] {
    const manifests = [...folderAndAncestors(folder)].flatMap((ancestor) => this.#byFolder.get(ancestor) ?? []);
    return manifests.filter((manifest) => familyOf(manifest.ecosystem) === familyOf(ecosystem));
  }

  /** Of the siblings with the required name, the one that shares the deepest folder with `from`. */
  #siblingByName(from: PlacedManifest, { ecosystem, name }: Requirement): string | undefined {
    let candidates = this.#byName.get(`${familyOf(ecosystem)} ${name}`) ?? [];
    if (candidates.length > 0 && familyOf(ecosystem) === "npm") {
      // Outside a shared workspace, a package of the same name comes from the registry.
      const workspaces = this.#enclosingManifests(from).filter((workspace) => this.#isInWorkspace(from, workspace));
      candidates = candidates.filter((one) => workspaces.some((workspace) => this.#isInWorkspace(one, workspace)));
    }
    for (const ancestor of folderAndAncestors(from.folder)) {
      const nearest = candidates.find(({ folder }) => folderAndAncestors(folder).some((one) => one === ancestor));
      if (nearest) return nearest.folder;
    }
  }

  #siblingByPath(from: PlacedManifest, path: string, ecosystem: string): string | undefined {
    const owner = this.ownerAt(from.folder, path);
    // An import map may point at any file; every other path names a package's own folder.
    return ecosystem === "path" || owner === joinPath(from.folder, path) ? owner : undefined;
  }

  /** The version that applies, and the sibling that supplies the requirement, if one does. */
  resolve(from: PlacedManifest, requirement: Requirement): { version: string; sibling?: string } {
    const { version, path, inherited, external, name, ecosystem } = requirement;
    if (inherited) {
      const workspace = this.#enclosingManifests(from).find(({ shared }) => shared);
      const shared = workspace?.shared?.find((one) => one.name === name);
      return workspace && shared ? this.resolve(workspace, { ...shared, inherited: false }) : { version };
    }
    if (path !== undefined) return { version, sibling: this.#siblingByPath(from, path, ecosystem) };
    if (external) return { version };
    return { version, sibling: this.#siblingByName(from, requirement) };
  }
}
