// Which project a folder is. Tasks are stored under a project's path, and the table `projects` remembers what was seen
// at each path, so that a project is known again after a move or in a clone, and another in its place is not taken for it.
import { hostname } from "node:os";
import { basename, isAbsolute } from "node:path";
import { nameFor } from "../../config/state_directory.ts";
import type { Place } from "../../domain/agents/profile.ts";
import { MAX_PROJECT_CHARS } from "../../domain/missions/limits.ts";
import { projectsWithOpenTasks } from "../../domain/missions/work_queries.ts";
import { statIfPresent } from "../../platform/files.ts";
import { repositoryRootOf } from "../../platform/repository.ts";
import type { Transaction } from "../../store/store.ts";
import type { Tables } from "../../store/tables.ts";
import { signsOf } from "./identity.ts";

type KnownProject = Tables["projects"];
type Signs = ReturnType<typeof signsOf>;

/** Undefined if the folder is not there, as for a host in a container whose paths are not ours. */
export function placeOf(path: string | undefined, session?: string): Place | undefined {
  if (!path || !isAbsolute(path) || !statIfPresent(path)?.isDirectory) return undefined;
  const folder = Deno.realPathSync(path);
  const project = repositoryRootOf(folder);
  return project.length > MAX_PROJECT_CHARS ? undefined : { project, folder, session };
}

/** A folder stands for its repository. Any other text is a label. */
export function projectNamed(text: string): string {
  return placeOf(text)?.project ?? text;
}

const thisMachine = (): string => nameFor("machine", hostname());

/** A numbered name is no path, even if a folder in that project happens to have the number as its name. */
function isFolderHere(path: string): boolean {
  return isAbsolute(path) && !/\/\/\d+$/.test(path) && statIfPresent(path)?.isDirectory === true;
}

function knownAs(tx: Transaction, name: string): Promise<KnownProject | undefined> {
  return tx.db.selectFrom("projects").selectAll().where("name", "=", name).executeTakeFirst();
}

/** Those with the same folder or origin. A clone of a local repository has that one's folder as its origin. */
async function relativesOf(tx: Transaction, { folder, origin }: Signs): Promise<KnownProject[]> {
  const signs = [folder, origin].filter((sign) => sign !== null);
  if (signs.length === 0) return [];
  return await tx.db.selectFrom("projects").selectAll()
    .where((eb) => eb("folder", "in", signs).or("origin", "in", signs)).orderBy("name").execute();
}

/** Whether what is now at a known project's path, in another folder, is that project: cloned again, or put back from a copy. */
async function isSuccessor(tx: Transaction, known: KnownProject, now: Signs): Promise<boolean> {
  if (known.origin && now.origin) return known.origin === now.origin;
  if (!known.folder || !now.folder) return true;
  const relatives = await relativesOf(tx, known);
  if (relatives.some(({ folder, path }) => folder === known.folder && path !== known.path)) return false;
  return known.history === null || (known.history !== "" && known.history === now.history);
}

/** The project that is at a path now. `stored` is what the table has of it. */
async function projectAt(tx: Transaction, path: string): Promise<{ project: KnownProject; stored?: KnownProject }> {
  const signs = signsOf(path);
  const [itself] = (await relativesOf(tx, { ...signs, origin: null }))
    .filter(({ folder, address }) => folder === signs.folder && address === signs.address);
  if (itself) signs.origin = itself.origin;
  const earlier = await tx.db.selectFrom("projects").selectAll().where("path", "=", path).orderBy("name").execute();
  let stored = earlier.find(({ folder }) => folder !== null && folder === signs.folder);
  for (const known of earlier) if (!stored && await isSuccessor(tx, known, signs)) stored = known;
  // No real path has two slashes in a row.
  const name = stored?.name ?? (earlier.length === 0 ? path : `${path}//${earlier.length + 1}`);
  return { project: { name, path, machine: thisMachine(), ...signs }, stored };
}

/** The name to store a project's new things under. It notes what is at that path, so it needs a write. */
export async function nameOfProject(tx: Transaction, path: string | undefined): Promise<string | undefined> {
  if (path === undefined || !isFolderHere(path)) return path;
  const { project: seen, stored } = await projectAt(tx, path);
  const columns = Object.keys(seen) as (keyof KnownProject)[];
  if (columns.every((column) => seen[column] === stored?.[column])) return seen.name;

  // Another writer may be giving out the same name.
  await tx.lock("project", path);
  const { project } = await projectAt(tx, path);
  await tx.db.insertInto("projects").values(project)
    .onConflict((conflict) => conflict.column("name").doUpdateSet(project)).execute();
  // Its earlier paths follow it to a new origin.
  await tx.db.updateTable("projects").set({ origin: project.origin, address: project.address })
    .where("folder", "=", project.folder).execute();
  return project.name;
}

/** Every name that a project's things may be stored under: its own, those of its clones and earlier paths, and its labels. */
export async function namesOfProject(tx: Transaction, path: string | undefined): Promise<string[] | undefined> {
  if (path === undefined) return undefined;
  const project = isFolderHere(path) ? (await projectAt(tx, path)).project : await knownAs(tx, path);
  if (!project) return [path, basename(path)];
  const relatives = await relativesOf(tx, project);
  // A label follows a renamed folder. A clone's folder may be called anything, so its name is no label of the others.
  const labels = [project, ...relatives.filter(({ folder }) => folder && folder === project.folder)]
    .map(({ path }) => basename(path));
  return [...new Set([project.name, ...relatives.map(({ name }) => name), ...labels])];
}

/** Notes the session's project, and those whose tasks were stored by a release that kept only their paths. */
export async function noteProjects(tx: Transaction, own: string | undefined): Promise<void> {
  await nameOfProject(tx, own);
  for (const name of await projectsWithOpenTasks(tx)) if (!await knownAs(tx, name)) await nameOfProject(tx, name);
}

async function isStillThere(tx: Transaction, { name, path, machine }: KnownProject): Promise<boolean> {
  // Another machine's folders cannot be looked at.
  return machine !== thisMachine() || (isFolderHere(path) && (await projectAt(tx, path)).project.name === name);
}

/** Where the project that a task is stored under was last seen, if it is still there. A label is given back as it is. */
export async function folderOfProject(tx: Transaction, name: string): Promise<string | undefined> {
  const known = await knownAs(tx, name);
  if (!known) return isAbsolute(name) && !isFolderHere(name) ? undefined : name;
  const relatives = await relativesOf(tx, known);
  const moved = relatives.filter(({ folder }) => folder === known.folder);
  for (const candidate of [known, ...moved, ...relatives]) if (await isStillThere(tx, candidate)) return candidate.path;
  return undefined;
}

/** The projects with open tasks that no session would be offered, because their folders have gone. */
export async function lostProjects(tx: Transaction, except: string[]): Promise<string[]> {
  const lost: string[] = [];
  for (const name of await projectsWithOpenTasks(tx)) {
    if (!except.includes(name) && await folderOfProject(tx, name) === undefined) lost.push(name);
  }
  return lost;
}
