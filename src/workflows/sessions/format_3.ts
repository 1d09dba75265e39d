// Migrates a session that began under a release of format 3, which kept each fact of a session in a file of its own.
import { join } from "node:path";
import { scanTree, TreeUnknown } from "../../adapters/tree/scan.ts";
import { type Project, RULES_FILE } from "../../config/rules.ts";
import type { PlannedRun } from "../../domain/checks/lines.ts";
import type { Reserved } from "../../domain/once/repeats.ts";
import { newSession, type Session, type Snapshot } from "../../domain/sessions/session.ts";
import type { LocalFiles } from "../../config/state_directory.ts";

/** By the check's name, then by path. */
type FilesOfChecks<File> = Record<string, Record<string, File>>;

interface Started {
  folder?: string;
  before: Record<string, { files: FilesOfChecks<[string, string]>; reports: Snapshot["reports"] } | undefined>;
}

/** The turn's files were kept only as a digest for each check. If those still hold, the present files are the same. */
function filesIfUnchanged(
  { root, rules }: Omit<Project, "file">,
  digests: Record<string, string>,
): FilesOfChecks<string> | undefined {
  try {
    const tree = scanTree(root, { leaveOut: [] });
    if (rules.checks.some(({ name, files }) => tree.digest(files).digest !== digests[name])) return undefined;
    return { all: Object.fromEntries(tree.files().entries().map(([path, { content }]) => [path, content])) };
  } catch (error) {
    if (error instanceof TreeUnknown) return undefined;
    throw error;
  }
}

export function sessionOfFormat3(
  files: LocalFiles,
): { state: Session<PlannedRun, Reserved>; snapshots: Map<string, Snapshot> } {
  const state = newSession<PlannedRun, Reserved>(Date.now());
  const snapshots = new Map<string, Snapshot>();
  /** Stamps were made otherwise, so only contents can be compared. */
  const keep = (ofChecks: FilesOfChecks<string | string[]>, reports: Snapshot["reports"] = {}): string => {
    const all = Object.values(ofChecks).flatMap((one) => Object.entries(one));
    const id = `migrated-${snapshots.size}`;
    snapshots.set(id, {
      files: Object.fromEntries(all.map(([path, file]) => [path, [[file].flat()[0] ?? ""]])),
      folders: {},
      reports,
    });
    return id;
  };
  const has = (name: string): boolean => files.writtenAt(name) !== undefined;

  for (const name of files.names()) {
    const [key = "", kind] = name.split(".");
    const project = kind === "rules" && files.read<Omit<Project, "file">>(name);
    const started = kind === "started" && files.read<Started>(name);
    if (project) {
      const tests = files.read<FilesOfChecks<string>>(`${key}.tests`);
      const atTurnStart = filesIfUnchanged(project, files.read(`${key}.turn`) ?? {});
      state.projects[project.root] = {
        project: { ...project, file: join(project.root, RULES_FILE) },
        atSessionStart: tests && keep(tests),
        atTurnStart: atTurnStart && keep(atTurnStart),
        wasChanged: has(`${key}.worked`) || undefined,
      };
      // Without a snapshot, a stop goes by the files' times.
      state.turn.since = Math.min(state.turn.since, files.writtenAt(`${key}.turn`) ?? files.writtenAt(name) ?? 0);
    } else if (started) {
      const kept = Object.entries(started.before).flatMap(([root, before]) =>
        before ? [[root, keep(before.files, before.reports)]] : []
      );
      const startedAt = files.writtenAt(name) ?? 0;
      state.running[key] = { startedAt, folder: started.folder, snapshots: Object.fromEntries(kept) };
    } else if (kind === "pending") state.reserved[key] = files.read<Reserved[]>(name) ?? [];
    else if (kind === "reported") state.seenEndings.push(key);
  }
  state.turn.phase = has("changing-call") ? "changed" : has("carried-over") ? "interrupted" : "clean";
  state.turn.wasSentBack = has("sent-back");
  return { state, snapshots };
}
