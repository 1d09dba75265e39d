// Finds the project that a folder lies in, and the rules that hold there.
import { isAbsolute, join, relative } from "node:path";
import { type Rules, RULES_FILE } from "../../config/rules.ts";
import { smallSha256 } from "../../platform/small_digest.ts";
import { readBounded, statIfPresent } from "../../platform/files.ts";
import { asRefusal, Refusal } from "../../platform/refusal.ts";
import { checkoutOf, foldersUpFrom, repositoryRootOf } from "../../platform/repository.ts";
import { type LocalFiles, nameFor, projectFiles } from "./local_files.ts";

const MAX_RULES_BYTES = 262_144;

/** Raised when `Rules` changes shape, so that those which an earlier release remembered are read again. */
const RULES_FORM = "1";

const PIN_SUFFIX = ".rules";

export interface Project {
  /** The real path of the folder that holds packr.jsonc. */
  root: string;
  rules: Rules;
  /** Of the file that the rules were read from. */
  digest: string;
}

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

/** Undefined if there is no such folder. */
export function realFolder(path: string | undefined): string | undefined {
  return path && isAbsolute(path) && statIfPresent(path)?.isDirectory ? Deno.realPathSync(path) : undefined;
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

function rulesBytes(root: string): { bytes: Uint8Array; digest: string } {
  const bytes = readBounded(join(root, RULES_FILE), MAX_RULES_BYTES, "RULES_INVALID");
  return { bytes, digest: `${RULES_FORM}:${smallSha256(bytes)}` };
}

/** The file as it is now. Its last reading is remembered, because the schema and the parser are slow to load. */
async function readProject(workspace: string | undefined, root: string): Promise<Project | BrokenProject> {
  const files = workspace === undefined ? undefined : projectFiles(workspace, root);
  const lastKnown = files?.read<Project>("rules");
  let project: Project;
  try {
    const { bytes, digest } = rulesBytes(root);
    if (lastKnown?.digest === digest) return lastKnown;
    const { parseRules } = await import("./parse_rules.ts");
    project = { root, digest, rules: parseRules(RULES_FILE, bytes) };
  } catch (error) {
    const message = `${join(root, RULES_FILE)} cannot be used:\n${
      asRefusal(error).message.replace(`${RULES_FILE}: `, "")
    }`;
    return { root, lastKnown, fault: new Refusal("RULES_INVALID", message, asRefusal(error).details) };
  }
  files?.write("rules", project);
  return project;
}

/** Names a file that a session keeps about one project. */
export function ofProject(root: string, suffix: string): string {
  return nameFor(root) + suffix;
}

/**
 * The nearest project upward from a folder. A session keeps the rules that it first saw there, even if the file is then
 * changed or removed, so that an agent cannot edit its way past them.
 */
export async function findProject(
  workspace: string | undefined,
  folder: string | undefined,
  session?: LocalFiles,
): Promise<Project | BrokenProject | undefined> {
  const start = realFolder(folder);
  const pins = new Set(session?.names());
  for (const root of start ? foldersUpFrom(start) : []) {
    const pin = pins.size > 0 && ofProject(root, PIN_SUFFIX);
    const pinned = pin && pins.has(pin) && session?.read<Project>(pin);
    if (pinned) return pinned;
    if (!hasRulesFile(root)) continue;
    const project = await readProject(workspace, root);
    if (!isBroken(project)) session?.writeOnce(ofProject(root, PIN_SUFFIX), project);
    return project;
  }
  return undefined;
}

/** Every project that a session has been in. */
export function pinnedProjects(session: LocalFiles): Project[] {
  return session.names().filter((name) => name.endsWith(PIN_SUFFIX)).flatMap((name) =>
    session.read<Project>(name) ?? []
  );
}

/** The same, unless a folder lies in a project that the session has yet to meet. It parses no rules. */
export function pinnedProjectsIfAll(session: LocalFiles, folders: (string | undefined)[]): Project[] | undefined {
  const pinned = pinnedProjects(session);
  const isPinned = (folder: string): boolean => pinned.some(({ root }) => root === folder);
  const isUnmet = (start: string | undefined): boolean => {
    const nearest = start && foldersUpFrom(start).find((folder) => isPinned(folder) || hasRulesFile(folder));
    return nearest ? !isPinned(nearest) : false;
  };
  return folders.map(realFolder).some(isUnmet) ? undefined : pinned;
}

/** The digest of the file as it is now, if that is not the one that the project's rules came from. */
export function changedRules({ root, digest }: Project): string | undefined {
  try {
    const present = rulesBytes(root).digest;
    return present.split(":")[1] === digest.split(":")[1] ? undefined : present;
  } catch {
    return "unreadable";
  }
}
