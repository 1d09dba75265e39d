import { posix } from "node:path";
import type { PlacedManifest, Requirement } from "./manifests/manifest.ts";

/** A folder, then each one above it, up to ".". */
function* lineage(folder: string): Generator<string> {
  for (; folder !== "."; folder = posix.dirname(folder)) yield folder;
  yield ".";
}

function joined(folder: string, path: string): string {
  return posix.join(folder, path.replaceAll("\\", "/"), ".").replace(/\/$/, "");
}

/** Deno and npm packages share workspaces and may name one another. */
function familyOf(ecosystem: string): string {
  return ecosystem === "jsr" ? "npm" : ecosystem;
}

/** Finds the component of the same tree that a manifest means. */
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
    return lineage(folder).find((candidate) => this.#byFolder.has(candidate)) ?? ".";
  }

  /** Nothing for a URL or a place outside the root. */
  ownerAt(folder: string, path: string): string | undefined {
    const target = joined(folder, path);
    return /^[/\\~$]|:/.test(path) || /^\.\.(?:\/|$)/.test(target) ? undefined : this.ownerOf(target);
  }

  membersOf(workspace: PlacedManifest): Set<string> {
    let members = this.#members.get(workspace);
    if (members) return members;
    this.#members.set(workspace, members = new Set());
    const globs = workspace.members ?? [];
    if (globs.length === 0) return members;
    const matches = (path: string, glob: string): boolean =>
      posix.matchesGlob(path, joined(".", glob.replace(/^!/, "")));
    for (const { folder, ecosystem } of this.manifests) {
      if (folder === workspace.folder || familyOf(ecosystem) !== familyOf(workspace.ecosystem)) continue;
      const path = posix.relative(`/${workspace.folder}`, `/${folder}`);
      const matched = globs.filter((glob) => matches(path, glob));
      if (matched.length > 0 && !matched.some((glob) => glob.startsWith("!"))) members.add(folder);
    }
    return members;
  }

  #above({ folder, ecosystem }: PlacedManifest): PlacedManifest[] {
    return [...lineage(folder)].flatMap((one) => this.#byFolder.get(one) ?? [])
      .filter((one) => familyOf(one.ecosystem) === familyOf(ecosystem));
  }

  #named(from: PlacedManifest, { ecosystem, name }: Requirement): string | undefined {
    let candidates = this.#byName.get(`${familyOf(ecosystem)} ${name}`) ?? [];
    if (candidates.length > 0 && familyOf(ecosystem) === "npm") {
      // Outside a shared workspace, a package of the same name comes from the registry.
      const holds = (workspace: PlacedManifest, { folder }: PlacedManifest): boolean =>
        workspace.members !== undefined && (workspace.folder === folder || this.membersOf(workspace).has(folder));
      const workspaces = this.#above(from).filter((workspace) => holds(workspace, from));
      candidates = candidates.filter((candidate) => workspaces.some((workspace) => holds(workspace, candidate)));
    }
    for (const folder of lineage(from.folder)) {
      const near = candidates.find((candidate) => lineage(candidate.folder).some((one) => one === folder));
      if (near) return near.folder;
    }
  }

  /** The version that applies, and the sibling that supplies the requirement, if one does. */
  resolve(from: PlacedManifest, requirement: Requirement): { version: string; sibling?: string } {
    const { version, path, inherited, external, name, ecosystem } = requirement;
    if (inherited) {
      const workspace = this.#above(from).find(({ shared }) => shared);
      const shared = workspace?.shared?.find((one) => one.name === name);
      return workspace && shared ? this.resolve(workspace, { ...shared, inherited: false }) : { version };
    }
    if (path === undefined) return { version, sibling: external ? undefined : this.#named(from, requirement) };
    const sibling = this.ownerAt(from.folder, path);
    // An import map may point at any file; every other path names a package's own folder.
    return { version, sibling: ecosystem === "path" || sibling === joined(from.folder, path) ? sibling : undefined };
  }
}
