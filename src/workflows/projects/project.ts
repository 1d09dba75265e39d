// Finds the project that a folder lies in, and the rules that hold there.
import { isAbsolute, join, relative } from "node:path";
import { type Project, RULES_FILE } from "../../config/rules.ts";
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
const RULES_FORM = "2";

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
function hasRulesFile(folder: string): boolean {
  try {
    return Boolean(Deno.lstatSync(join(folder, RULES_FILE)));
  } catch {
    return false;
  }
}

/** The projects that a session has met, by root. */
export type Pinned = Record<string, { project: Project }>;

/** A project's root, and the folder whose rules hold there. */
export interface ProjectPlace {
  root: string;
  rulesFolder: string;
}

/**
 * The nearest project upward from a folder. The search never leaves a linked worktree, whose files are no part of the
 * checkout around it. One with no rules of its own takes those of the same place in the main checkout.
 */
export function placeOfProject(folder: string | undefined, pinned: Pinned = {}): ProjectPlace | undefined {
  const hasRules = (root: string): boolean => Object.hasOwn(pinned, root) || hasRulesFile(root);
  const start = realFolder(folder);
  const passed: string[] = [];
  for (const root of start ? foldersUpFrom(start) : []) {
    if (hasRules(root)) return { root, rulesFolder: root };
    passed.push(root);
    const checkout = statIfPresent(join(root, ".git"))?.isFile ? checkoutAt(root) : undefined;
    if (!checkout || !isLinkedWorktree(checkout)) continue;
    const main = mainCheckoutOf(checkout);
    const places = main ? passed.map((one) => ({ root: one, rulesFolder: join(main, relative(root, one)) })) : [];
    return places.find(({ rulesFolder }) => hasRules(rulesFolder));
  }
  return undefined;
}

function rulesBytes(file: string): { bytes: Uint8Array; digest: string } {
  const bytes = readBounded(file, MAX_RULES_BYTES, "RULES_INVALID");
  return { bytes, digest: `${RULES_FORM}:${smallSha256(bytes)}` };
}

/** The file as it is now. Its last reading is remembered, because the schema and the parser are slow to load. */
async function readProject(workspace: string | undefined, place: ProjectPlace): Promise<Project | BrokenProject> {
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

/** Rules that are pinned hold even if their file has since been changed or removed. */
export async function findProject(
  workspace: string | undefined,
  folder: string | undefined,
  pinned: Pinned = {},
): Promise<Project | BrokenProject | undefined> {
  const place = placeOfProject(folder, pinned);
  const known = place && pinned[place.rulesFolder]?.project;
  return known ? { ...known, root: place.root } : place && await readProject(workspace, place);
}

/** The digest of the file as it is now, if that is not the one that the project's rules came from. */
export function changedRules({ file, digest }: Project): string | undefined {
  try {
    const present = rulesBytes(file).digest;
    return present.split(":")[1] === digest.split(":")[1] ? undefined : present;
  } catch {
    return "unreadable";
  }
}
