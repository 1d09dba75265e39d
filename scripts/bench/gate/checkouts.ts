// Scratch checkouts that stand for a session's own. The real contents are not recorded, so a change adds a line.
import { dirname, join, resolve, sep } from "node:path";
import { RULES_FILE } from "../../../src/config/rules.ts";
import { statIfPresent } from "../../../src/platform/files.ts";
import type { Change, Session } from "./sessions.ts";

/** A recorded root at the start of a path, and not in the middle of one. */
const RECORDED_ROOT = /(?<![\w./~-])\/repo\d{0,4}(?![\w-])/g;

/** It stands for the code that a change with no path touches. */
const SOME_CODE = "some_code.c";
const FIRST_CONTENT = "// 0\n";

type Contents = Map<string, string>;

export class Checkouts {
  readonly #present: Contents = new Map();
  readonly #committed: Contents = new Map();
  readonly #stashes = new Map<string, Contents[]>();
  #changes = 0;

  constructor(private readonly top: string, { roots, events }: Session, rules: string | undefined) {
    for (const root of roots) {
      for (const part of ["objects", "refs"]) this.makeFolder(this.pathOf(`${root}/.git/${part}`));
      this.#moveHead(root);
      if (rules !== undefined) Deno.writeTextFileSync(this.pathOf(`${root}/${RULES_FILE}`), rules);
    }
    const written = events.flatMap((event) => {
      if (event.type === "edit") return event.paths;
      return event.type === "shell" ? event.changes?.flatMap(({ path }) => path ?? []) ?? [] : [];
    });
    for (const path of new Set([...roots.map((root) => `${root}/${SOME_CODE}`), ...written])) {
      this.#write(path, FIRST_CONTENT);
      this.#committed.set(path, FIRST_CONTENT);
    }
  }

  /** Whatever a recorded path holds, it stays in the scratch folder. */
  pathOf(recorded: string): string {
    return join(this.top, resolve("/", recorded));
  }

  rewrite(text: string): string {
    return text.replace(RECORDED_ROOT, (root) => this.top + root);
  }

  /** A line may enter any folder, and only those in the scratch folder are made. */
  makeFolder(path: string): void {
    if (!resolve(path).startsWith(this.top + sep)) return;
    try {
      Deno.mkdirSync(path, { recursive: true });
    } catch {
      // A file has that name, so the line's `cd` fails here.
    }
  }

  #write(recorded: string, content: string): void {
    let path = this.pathOf(recorded);
    // A path that was moved or removed may have been a folder.
    if (statIfPresent(path)?.isDirectory) path = join(path, SOME_CODE);
    if (statIfPresent(dirname(path))?.isFile) Deno.removeSync(dirname(path));
    this.makeFolder(dirname(path));
    Deno.writeTextFileSync(path, content);
    this.#present.set(recorded, content);
  }

  #moveHead(root: string): void {
    Deno.writeTextFileSync(this.pathOf(`${root}/.git/HEAD`), `${String(++this.#changes).padStart(40, "a")}\n`);
  }

  #uncommitted(root: string): Contents {
    const isChanged = (path: string, content: string): boolean => content !== this.#committed.get(path);
    return new Map([...this.#present].filter(([path, text]) => path.startsWith(`${root}/`) && isChanged(path, text)));
  }

  edit(path: string): void {
    this.#write(path, `${this.#present.get(path) ?? ""}// ${++this.#changes}\n`);
  }

  /** Gives the checkout files on which no check has run. */
  editSomeCode(root: string): void {
    this.edit(`${root}/${SOME_CODE}`);
  }

  commit(root: string): void {
    for (const [path, content] of this.#uncommitted(root)) this.#committed.set(path, content);
    this.#moveHead(root);
  }

  apply({ by, root, path }: Change): void {
    const stashes = this.#stashes.get(root) ?? [];
    this.#stashes.set(root, stashes);
    const someCode = `${root}/${SOME_CODE}`;
    if (by === "write") this.edit(path ?? someCode);
    if (by === "git") {
      this.edit(someCode);
      this.#committed.set(someCode, this.#present.get(someCode) as string);
      this.#moveHead(root);
    }
    if (by === "stash") {
      const stash = this.#uncommitted(root);
      stashes.push(stash);
      for (const path of stash.keys()) this.#write(path, this.#committed.get(path) ?? FIRST_CONTENT);
    }
    if (by === "unstash") { for (const [path, content] of stashes.pop() ?? []) this.#write(path, content); }
  }
}
