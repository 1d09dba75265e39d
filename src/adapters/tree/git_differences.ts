// Where a commit, or what is staged for one, is not the working files.
import { createHash } from "node:crypto";
import { join, relative, sep } from "node:path";
import { statIfPresent } from "../../platform/files.ts";
import { rulesOf } from "../../platform/ignore_rules.ts";
import { IS_WINDOWS } from "../../platform/program.ts";
import { type Checkout, checkoutAt, coreSettingIn } from "../../platform/repository.ts";
import { type GitEntry, optionalGitText } from "./git_index.ts";
import { entriesOfCommit } from "./git_head.ts";
import { GitObjects } from "./git_objects.ts";
import { NEVER_COUNTED } from "./listing.ts";
import { linkTextOf, withPlainLineEnds } from "./portable_digest.ts";
import type { ScanScope } from "./scan.ts";
import { foldersOf, type Tree } from "./tree.ts";
import { failureAt } from "./unknown.ts";
import { OWNER_MAY_EXECUTE } from "./walk.ts";

const [LINK_MODE, SUBMODULE_MODE] = [0o120000, 0o160000];
const SHA1_CHARS = 40;

function isBlob({ id }: GitEntry, bytes: Uint8Array): boolean {
  const hash = createHash(id.length === SHA1_CHARS ? "sha1" : "sha256");
  return hash.update(`blob ${bytes.length}\0`).update(bytes).digest("hex") === id;
}

type StoredEntry = GitEntry & { objects: GitObjects };

/** A submodule that is checked out stands for the files of the commit that is named for it. */
function withSubmodules(checkout: Checkout, entries: Map<string, GitEntry>, prefix = ""): [string, StoredEntry][] {
  const objects = new GitObjects(checkout);
  return [...entries].flatMap(([path, entry]): [string, StoredEntry][] => {
    if (entry.mode !== SUBMODULE_MODE) return [[prefix + path, { ...entry, objects }]];
    if (!statIfPresent(join(checkout.root, path, ".git"))) return [];
    const inner = checkoutAt(join(checkout.root, path));
    return withSubmodules(inner, entriesOfCommit(inner, entry.id), `${prefix}${path}/`);
  });
}

export class GitComparison {
  readonly #entries: Map<string, StoredEntry>;
  readonly #hasModes: boolean;

  /** `entries` are by path from the top of the checkout. */
  constructor(private readonly checkout: Checkout, entries: Map<string, GitEntry>) {
    this.#entries = new Map(withSubmodules(checkout, entries));
    const setting = coreSettingIn(optionalGitText(join(checkout.commonDirectory, "config")), "filemode");
    this.#hasModes = !IS_WINDOWS && !/^(false|no|off|0)$/i.test(setting ?? "");
  }

  /** By path in the tree: Git's entry, or undefined for a file that Git lacks. */
  differences(tree: Tree, { folder, leaveOut }: ScanScope): Map<string, StoredEntry | undefined> {
    const prefix = [...relative(this.checkout.root, folder).split(sep).filter(Boolean), ""].join("/");
    const unmatched = new Map(this.#entries);
    const differences = new Map<string, StoredEntry | undefined>();
    for (const path of tree.files().keys()) {
      // On macOS, Git composes the accents that the file system may keep apart.
      const name = this.#entries.has(prefix + path) ? prefix + path : (prefix + path).normalize();
      const entry = this.#entries.get(name);
      unmatched.delete(name);
      if (entry ? !this.#isSame(entry, folder, path) : !this.#isBehindLink(name)) differences.set(path, entry);
    }
    const leftOut = rulesOf(leaveOut);
    for (const [name, entry] of unmatched) {
      if (!name.startsWith(prefix) || entry.isNotCheckedOut) continue;
      const path = name.slice(prefix.length);
      if (!leftOut.ignores(path) && !path.split("/").some((part) => NEVER_COUNTED.has(part))) {
        differences.set(path, entry);
      }
    }
    return differences;
  }

  /** The tree as Git has it, and by absolute path the content of each file in which that is not the working one. */
  gitsTree(tree: Tree, scope: ScanScope): { tree: Tree; blobs: Map<string, Uint8Array> } {
    const blobs = new Map<string, Uint8Array>();
    const contents = new Map<string, string | undefined>();
    for (const [path, entry] of this.differences(tree, scope)) {
      const bytes = entry?.objects.read(entry.id);
      if (bytes) blobs.set(join(scope.folder, path), bytes);
      const digest = bytes && createHash("sha256").update(bytes).digest("base64url");
      contents.set(path, entry && this.#kindOf(entry, tree.files().get(path)?.content) + digest);
    }
    return { tree: contents.size > 0 ? tree.withContents(contents) : tree, blobs };
  }

  /** The letter with which a scan would start its digest. */
  #kindOf({ mode }: GitEntry, working: string | undefined): string {
    if (mode === LINK_MODE) return "l";
    if (!this.#hasModes) return working?.[0] ?? "f";
    return mode & OWNER_MAY_EXECUTE ? "x" : "f";
  }

  /** Git records a link, and none of the files that it leads to. */
  #isBehindLink(name: string): boolean {
    return foldersOf(name).some((above) => this.#entries.get(above)?.mode === LINK_MODE);
  }

  #isSame(entry: GitEntry, folder: string, path: string): boolean {
    const real = join(folder, path);
    try {
      const { isSymlink, mode, size, mtime } = Deno.lstatSync(real);
      if (isSymlink) return entry.mode === LINK_MODE && isBlob(entry, linkTextOf(real));
      if (this.#hasModes && ((mode ?? 0) ^ entry.mode) & OWNER_MAY_EXECUTE) return false;
      // This also covers a file that a filter, such as Git LFS, stores in another form.
      if (entry.seen?.size === size && entry.seen.modifiedAtMs === mtime?.getTime()) return true;
      const bytes = Deno.readFileSync(real);
      return isBlob(entry, bytes) || isBlob(entry, withPlainLineEnds(bytes));
    } catch (error) {
      throw failureAt(path, error);
    }
  }
}
