import type { PlacedManifest, Requirement } from "./manifests/manifest.ts";
import { familyOf, isMemberPath } from "./manifests/members.ts";
import { folderAndAncestors, joinPath, pathBetween, pathInTree } from "./manifests/paths.ts";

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
    const target = pathInTree(folder, path);
    return target === undefined ? undefined : this.ownerOf(target);
  }

  /** The folders of a workspace's members. */
  membersOf(workspace: PlacedManifest): Set<string> {
    const members = this.#members.get(workspace) ?? this.#findMembers(workspace);
    this.#members.set(workspace, members);
    return members;
  }

  #findMembers(workspace: PlacedManifest): Set<string> {
    const members = new Set<string>();
    const { members: globs, ecosystem } = workspace;
    if (globs === undefined) return members;
    const isMember = (folder: string) => isMemberPath(pathBetween(workspace.folder, folder), globs, ecosystem);
    for (const { folder, ecosystem: other } of globs.length > 0 ? this.manifests : []) {
      if (familyOf(other) === familyOf(ecosystem) && isMember(folder)) members.add(folder);
    }
    if (ecosystem === "cargo") {
      // A crate below the root that a member depends on by path is a member too, unless it is excluded.
      members.add(workspace.folder);
      for (const member of members) {
        for (const folder of this.#cratesUsedBy(member)) {
          const isBelowRoot = folderAndAncestors(folder).some((one) => one === workspace.folder);
          if (isBelowRoot && isMember(folder) !== false) members.add(folder);
        }
      }
    }
    members.delete(workspace.folder);
    return members;
  }

  #cratesUsedBy(folder: string): string[] {
    const crate = this.#byFolder.get(folder)?.find(({ ecosystem }) => ecosystem === "cargo");
    return crate?.requirements.flatMap((one) => this.supplierOf(crate, one) ?? []) ?? [];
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

  /** The sibling that supplies a requirement, if one does. */
  supplierOf(from: PlacedManifest, requirement: Requirement): string | undefined {
    const { path, external, ecosystem } = requirement;
    if (path !== undefined) return this.#siblingByPath(from, path, ecosystem);
    return external ? undefined : this.#siblingByName(from, requirement);
  }
}
