// Finds the project that a folder lies in, and the rules that hold there.
import { isAbsolute, join, relative, sep } from "node:path";
import { type Project, type Rules, RULES_FILE } from "../../config/rules.ts";
import { foldersUpFrom, readBounded, statIfPresent } from "../../platform/files.ts";
import { asRefusal, Refusal } from "../../platform/refusal.ts";
import {
  checkoutAt,
  checkoutOf,
  isLinkedWorktree,
  mainCheckoutOf,
  repositoryRootOf,
} from "../../platform/repository.ts";
import { smallSha256 } from "../../platform/small_digest.ts";
import { clip } from "../../platform/text.ts";
import { projectCaches } from "../../config/state_directory.ts";

const MAX_RULES_BYTES = 262_144;
const MAX_FAULT_CHARS = 600;

/** Raised when `Rules` changes shape or a file is read otherwise, so that a remembered reading is not used. */
const RULES_FORM = "3";

/** A project whose packr.jsonc is there, and cannot be used. That is never taken for having no rules. */
export interface BrokenProject {
  root: string;
  fault: Refusal;
  /** The rules as they last could be read on this machine. */
  lastKnown?: Project;
}

export function isBroken(project: Project | BrokenProject): project is BrokenProject {
  return "fault" in project;
}

export function faultNotice({ fault }: BrokenProject): string {
  const text = clip(fault.message.replace(/\s+/g, " "), MAX_FAULT_CHARS);
  return `packr: RULES_INVALID: ${text}. No check is observed until it is corrected.`;
}

/** Undefined if there is no such folder. */
export function realFolder(path: string | undefined): string | undefined {
  const real = path && isAbsolute(path) ? realPath(path) : undefined;
  return real?.isFolder ? real.path : undefined;
}

/** A path that leads nowhere stays as it is. An agent's word may be anything, such as a name too long for a file. */
export function realPath(path: string): { path: string; isFolder: boolean } {
  try {
    return { path: Deno.realPathSync(path), isFolder: Deno.statSync(path).isDirectory };
  } catch {
    return { path, isFolder: false };
  }
}

/** What the project is called in the record: its place in its repository, which is the same in every worktree. */
export function projectName(root: string): string {
  return join(repositoryRootOf(root), relative(checkoutOf(root)?.root ?? root, root));
}

/** A link that leads nowhere counts, so that it is reported. */
export function hasRulesFile(folder: string): boolean {
  try {
    return Boolean(Deno.lstatSync(join(folder, RULES_FILE)));
  } catch {
    return false;
  }
}

/** The projects that a session has met, by root. */
export type Pinned = Record<string, { project: Project }>;

function declaredPin(pinned: Pinned, root: string): Project | undefined {
  const project = pinned[root]?.project;
  return project?.rules.inferred ? undefined : project;
}

/** A project's root, and the folder whose rules hold there. */
export interface ProjectPlace {
  root: string;
  rulesFolder: string;
}

/**
 * The projects around a folder, nearest first. The search never leaves a linked worktree, whose files are no part of the
 * checkout around it. A folder of one that has no rules of its own takes those of the same place in the main checkout.
 */
export function* placesAround(
  folder: string | undefined,
  hasRules: (root: string) => boolean,
): Generator<ProjectPlace> {
  const start = realFolder(folder);
  const passed: string[] = [];
  for (const root of start ? foldersUpFrom(start) : []) {
    if (hasRules(root)) yield { root, rulesFolder: root };
    else passed.push(root);
    const checkout = statIfPresent(join(root, ".git"))?.isFile ? checkoutAt(root) : undefined;
    if (!checkout || !isLinkedWorktree(checkout)) continue;
    const main = mainCheckoutOf(checkout);
    const places = main ? passed.map((one) => ({ root: one, rulesFolder: join(main, relative(root, one)) })) : [];
    return yield* places.filter(({ rulesFolder }) => hasRules(rulesFolder));
  }
}

/** The nearest project with a packr.jsonc. */
export function placeOfProject(folder: string | undefined, pinned: Pinned = {}): ProjectPlace | undefined {
  const [nearest] = placesAround(folder, (root) => declaredPin(pinned, root) !== undefined || hasRulesFile(root));
  return nearest;
}

function rulesBytes(file: string): { bytes: Uint8Array; digest: string } {
  const bytes = readBounded(file, MAX_RULES_BYTES, "RULES_INVALID");
  return { bytes, digest: `${RULES_FORM}:${smallSha256(bytes)}` };
}

/** The file as it is now. Its last reading is remembered, because the schema and the parser are slow to load. */
export async function readProject(
  workspace: string | undefined,
  place: ProjectPlace,
): Promise<Project | BrokenProject> {
  const [root, file] = [place.root, join(place.rulesFolder, RULES_FILE)];
  const caches = workspace === undefined ? undefined : projectCaches(workspace, place.rulesFolder);
  const remembered = caches?.read<Project>("rules");
  const lastKnown = remembered && { ...remembered, root, file };
  let project: Project;
  try {
    const { bytes, digest } = rulesBytes(file);
    if (lastKnown?.digest === digest) return lastKnown;
    const { parseRules } = await import("./parse_rules.ts");
    project = { root, file, digest, rules: parseRules(RULES_FILE, bytes) };
  } catch (error) {
    const { message, details } = asRefusal(error);
    const fault = `${file} cannot be used:\n${message.replace(`${RULES_FILE}: `, "")}`;
    return { root, lastKnown, fault: new Refusal("RULES_INVALID", fault, details) };
  }
  caches?.write("rules", project);
  return project;
}

const MANIFEST = new RegExp(
  "^((package|composer|deno)\\.json|deno\\.jsonc|go\\.(mod|work)|(Cargo|pyproject|tox|\\.?mise)\\.toml|setup\\.(py|cfg)|" +
    "(tox|pytest)\\.ini|requirements\\.txt|Pipfile|pom\\.xml|(build|settings)\\.gradle(\\.kts)?|Gemfile|Rakefile|mix\\.exs|" +
    "CMakeLists\\.txt|(GNUm|[Mm])akefile|\\.?[Jj]ustfile)$|\\.(slnx?|[cf]sproj|vbproj)$",
);

/** The names of the files that make a folder a project's root. */
export function manifestsIn(folder: string): string[] {
  try {
    return [...Deno.readDirSync(folder)].map(({ name }) => name).filter((name) => MANIFEST.test(name)).sort();
  } catch {
    return [];
  }
}

/** The top of the checkout, and then the nearest folder with a manifest. A home folder holds many projects, and is none. */
export function* rootsToInfer(start: string): Generator<string> {
  const home = realFolder(Deno.env.get("HOME") || Deno.env.get("USERPROFILE"));
  const homeAndAbove = new Set(home ? foldersUpFrom(home) : []);
  const folders = [...foldersUpFrom(start)].filter((folder) => !homeAndAbove.has(folder));
  const top = folders.find((folder) => statIfPresent(join(folder, ".git")));
  if (top) yield top;
  const nearest = folders.slice(0, top ? folders.indexOf(top) : undefined)
    .find((folder) => !folder.split(sep).includes("node_modules") && manifestsIn(folder).length > 0);
  if (nearest) yield nearest;
}

/** What was inferred for a folder, even if that was nothing, and the files that it rests on. */
interface Inference {
  rules?: Rules;
  consulted: string[];
  stamp: string;
}

export function stampOf(root: string, paths: string[]): string {
  const stamps = paths.map((path) => {
    try {
      const { size, mtime } = Deno.statSync(join(root, path));
      return `${path} ${size} ${mtime?.getTime()}`;
    } catch {
      return "";
    }
  });
  return `${RULES_FORM}:${smallSha256(stamps.join("\n"))}`;
}

function inferredProject(root: string, rules: Rules): Project {
  return { root, rules, file: join(root, RULES_FILE), digest: `${RULES_FORM}:inferred` };
}

/** Inferring loads many parsers, so its result is remembered. */
async function inferredRules(workspace: string, root: string, isAfresh: boolean): Promise<Rules | undefined> {
  const manifests = manifestsIn(root);
  if (manifests.length === 0) return undefined;
  const caches = projectCaches(workspace, root);
  const known = isAfresh ? undefined : caches.read<Inference>("inferred");
  if (known && known.stamp === stampOf(root, [...manifests, ...known.consulted])) return known.rules;
  const { rules, consulted } = (await import("./infer_rules.ts")).inferRules(root);
  caches.write("inferred", { rules, consulted, stamp: stampOf(root, [...manifests, ...consulted]) });
  return rules;
}

/**
 * Rules that are pinned hold even if their file has since been changed or removed. Where there is no packr.jsonc they are
 * inferred, if there is a workspace to remember them. No stamp shows a project's first test file, so the caller that
 * starts a session, or has none, infers afresh.
 */
export async function findProject(
  workspace: string | undefined,
  folder: string | undefined,
  pinned?: Pinned,
  isAfresh = pinned === undefined,
): Promise<Project | BrokenProject | undefined> {
  const place = placeOfProject(folder, pinned);
  const known = place && declaredPin(pinned ?? {}, place.rulesFolder);
  if (place) return known ? { ...known, root: place.root } : await readProject(workspace, place);
  const start = realFolder(folder);
  if (workspace === undefined || start === undefined) return undefined;
  for (const root of rootsToInfer(start)) {
    const rules = pinned?.[root]?.project.rules ?? await inferredRules(workspace, root, isAfresh);
    if (rules) return inferredProject(root, rules);
  }
  return undefined;
}

/** For a command that has no workspace, and so remembers nothing. */
export async function findProjectAlone(folder: string): Promise<Project | BrokenProject | undefined> {
  const [declared, start] = [await findProject(undefined, folder), realFolder(folder)];
  for (const root of declared || start === undefined ? [] : rootsToInfer(start)) {
    const rules = manifestsIn(root).length > 0 && (await import("./infer_rules.ts")).inferRules(root).rules;
    if (rules) return inferredProject(root, rules);
  }
  return declared;
}

/** The project of the first of these folders that has a packr.jsonc, or else of the first that has inferred checks. */
export async function findFirstProject(
  workspace: string,
  folders: (string | undefined)[],
  pinned?: Pinned,
): Promise<Project | BrokenProject | undefined> {
  const declared = folders.find((folder) => placeOfProject(folder, pinned));
  for (const folder of declared ? [declared] : folders) {
    const project = await findProject(workspace, folder, pinned);
    if (project) return project;
  }
  return undefined;
}

/** The digest of the file as it is now, if that is not the one that the project's rules came from. */
export function changedRules({ file, digest, rules }: Project): string | undefined {
  if (rules.inferred) return undefined;
  try {
    const present = rulesBytes(file).digest;
    return present.split(":")[1] === digest.split(":")[1] ? undefined : present;
  } catch {
    return "unreadable";
  }
}
