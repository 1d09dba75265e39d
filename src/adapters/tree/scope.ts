import { lstatSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import { sha256 } from "../../platform/digest.ts";
import { statIfPresent } from "../../platform/files.ts";
import { type IgnoreFile, isIgnored, rulesOf, withFolderIncluded } from "../../platform/ignore_rules.ts";
import { type Checkout, checkoutOf, coreSettingIn } from "../../platform/repository.ts";
import { GitIndex, optionalGitText, readGitFile } from "./git_index.ts";

interface ScopeParts {
  /** The folder, relative to the top of its checkout: empty, or ending in a slash. */
  prefix: string;
  /** Differs whenever the rules do. */
  key: string;
  /** Nearest first; undefined in an ignored folder, where no rule can bring a file back. */
  compile: () => IgnoreFile[] | undefined;
  index?: GitIndex;
  isApart?: boolean;
  /** In a linked folder, the rules that would hold if the folder lay where the link does. */
  atLink?: Scope;
}

/** What Git ignores and tracks in one folder. Rules are compiled on demand, which a cached listing never makes. */
export class Scope {
  #compiled?: { files: IgnoreFile[] | undefined };

  private constructor(private readonly parts: ScopeParts) {}

  static #bare(prefix: string, index?: GitIndex): Scope {
    return new Scope({ prefix, key: `bare ${prefix}`, compile: () => [], index });
  }

  static #atTopOf(checkout: Checkout): Scope {
    return Scope.#bare("", new GitIndex(checkout))
      .#withRules(personalIgnoreRules(checkout))
      .withRulesFrom(join(checkout.commonDirectory, "info", "exclude"));
  }

  /** Whether the checkout around this folder ignores it, and so has nothing to do with it. */
  get isApart(): boolean {
    return this.parts.isApart ?? false;
  }

  /** All that applies to the root from above it, so without its own .gitignore. */
  static above(root: string): Scope {
    const checkout = checkoutOf(root);
    if (!checkout) return Scope.#bare("");
    let scope = Scope.#atTopOf(checkout);
    let folder = checkout.root;
    let isApart = false;
    for (const name of relative(folder, root).split(sep).filter(Boolean)) {
      const ignoreFile = join(folder, ".gitignore");
      // Git does not read one that is a link.
      if (lstatSync(ignoreFile, { throwIfNoEntry: false })?.isFile()) scope = scope.withRulesFrom(ignoreFile);
      isApart ||= scope.ignores(`${name}/`);
      // A project in an ignored folder, as under a home folder that is kept in Git, would otherwise have no files.
      scope = scope.ignores(`${name}/`)
        ? Scope.#bare(`${scope.parts.prefix}${name}/`, scope.parts.index)
        : scope.below(name);
      folder = join(folder, name);
    }
    return new Scope({ ...scope.parts, isApart });
  }

  get key(): string {
    return this.parts.key;
  }

  get indexKey(): string {
    return this.parts.index?.key ?? "none";
  }

  /** A folder's name ends in a slash. */
  ignores(name: string): boolean {
    const files = this.#files();
    return !files || isIgnored(files, this.parts.prefix + name) || (this.parts.atLink?.ignores(name) ?? false);
  }

  tracks(name: string): boolean {
    return this.parts.index?.tracks(this.parts.prefix + name) ?? false;
  }

  below(name: string): Scope {
    const { key, index, atLink } = this.parts;
    const prefix = `${this.parts.prefix}${name}/`;
    const compile = () => this.ignores(`${name}/`) ? undefined : withFolderIncluded(this.#files() ?? [], prefix);
    return new Scope({ prefix, key, compile, index, atLink: atLink?.below(name) });
  }

  /** For the folder at `target`, which the link of this name leads to. What either place ignores is ignored. */
  throughLink(name: string, target: string): Scope {
    const { parts } = Scope.above(target);
    const key = sha256([this.key, this.parts.prefix, name, parts.key, target].join("\0")).slice(0, 32);
    return new Scope({ ...parts, key, atLink: this.#belowEvenIfIgnored(name) });
  }

  /** A tracked link counts though a rule ignores it, and that rule must not then hide all that it leads to. */
  #belowEvenIfIgnored(name: string): Scope {
    const prefix = `${this.parts.prefix}${name}/`;
    const compile = () => withFolderIncluded(this.#files() ?? [], prefix);
    const { key, atLink } = this.parts;
    return new Scope({ prefix, key, compile, atLink: atLink && atLink.#belowEvenIfIgnored(name) });
  }

  withRulesFrom(path: string): Scope {
    return this.#withRules(readGitFile(path).toString());
  }

  #withRules(text: string): Scope {
    const { prefix, key } = this.parts;
    const compile = () => {
      const outer = this.#files();
      return outer && [{ prefix, rules: rulesOf(text) }, ...outer];
    };
    return new Scope({ ...this.parts, key: sha256(`${key}\0${prefix}\0${text}`).slice(0, 32), compile });
  }

  /** For a folder that holds a `.git`. As in Git, no outer rule reaches into a repository. */
  withCheckout(checkout: Checkout): Scope {
    return statIfPresent(join(checkout.gitDirectory, "HEAD")) ? Scope.#atTopOf(checkout) : this;
  }

  #files(): IgnoreFile[] | undefined {
    return (this.#compiled ??= { files: this.parts.compile() }).files;
  }
}

/**
 * The person's own ignore file, which usually names what editors and hosts write: .DS_Store, .idea, swap files.
 * XDG_CONFIG_HOME and Git's own variables are not read: a host may pass them to a hook and not to the server, and the
 * two must see the same files.
 */
function personalIgnoreRules({ root, commonDirectory }: Checkout): string {
  const home = Deno.env.get("HOME") || Deno.env.get("USERPROFILE");
  if (!home) return "";
  const strongestFirst = [join(commonDirectory, "config"), join(home, ".gitconfig"), join(home, ".config/git/config")];
  const named = strongestFirst.map((path) => coreSettingIn(optionalGitText(path), "excludesfile")).find((value) =>
    value !== undefined
  );
  const path = named ?? "~/.config/git/ignore";
  return optionalGitText(path.startsWith("~/") ? join(home, path.slice(2)) : resolve(root, path));
}
