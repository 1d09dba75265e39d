// Keeps a host session's state. It is one file and not a row of the store, because the guards need it, and a turn's
// changes must still be noted, while the store is locked or lost. Beside it lie the snapshots of files that it names.
import { join } from "node:path";
import type { PlannedRun } from "../../domain/checks/lines.ts";
import type { Reserved } from "../../domain/once/repeats.ts";
import {
  evolveSession,
  newSession,
  type Session,
  SESSION_VERSION,
  type SessionChange,
  type Snapshot,
  snapshotsOf,
  type Write,
} from "../../domain/sessions/session.ts";
import { type Deadline, sleep } from "../../platform/clock.ts";
import { Refusal } from "../../platform/refusal.ts";
import { LocalFiles, nameFor } from "../../config/state_directory.ts";

export type SessionState = Session<PlannedRun, Reserved>;
type Change = SessionChange<PlannedRun, Reserved>;

export const STATE_FILE = "state.json";
const LOCK_FILE = ".lock";
const DAY_MS = 86_400_000;
const KEPT_SESSION_DAYS = 30;
/** A file system may keep a folder's time in steps this long. */
const FOLDER_CLOCK_TICK_MS = 2000;

const snapshotFile = (id: string): string => `files-${id}.json`;

/** A subagent works for its session, so they share what is remembered. */
export function sessionKey(host: string, session: string): string {
  return nameFor(host, session);
}

function storedState(files: LocalFiles): SessionState | undefined {
  const state = files.read<SessionState>(STATE_FILE);
  if (!state || state.version === SESSION_VERSION) return state;
  throw new Refusal("STORE_TOO_NEW", `${files.path} was written by a later release`);
}

export class SessionFile {
  readonly #files: LocalFiles;
  /** What the state starts from if there is no file. */
  readonly #first: SessionState;
  #state: SessionState;
  #unsaved: Change[] = [];
  readonly #newSnapshots = new Map<string, Snapshot>();

  private constructor(readonly workspace: string, readonly key: string, stored: SessionState | undefined) {
    this.#files = new LocalFiles(workspace, "sessions", key);
    this.#first = this.#state = stored ?? newSession(Date.now());
  }

  static async open(workspace: string, key: string): Promise<SessionFile> {
    const files = new LocalFiles(workspace, "sessions", key);
    const stored = storedState(files);
    if (stored || files.names().length === 0) return new SessionFile(workspace, key, stored);
    const { sessionOfFormat3 } = await import("./format_3.ts");
    const { state, snapshots } = sessionOfFormat3(files);
    const session = new SessionFile(workspace, key, state);
    for (const [id, snapshot] of snapshots) session.keepSnapshot(id, snapshot);
    return session;
  }

  /** With this event's changes, saved or not. */
  get state(): SessionState {
    return this.#state;
  }

  change(change: Change): void {
    this.#unsaved.push(change);
    this.#state = evolveSession(this.#state, change);
  }

  /** It is written with the next `save`, if the state then names it. */
  keepSnapshot(id: string, snapshot: Snapshot): void {
    this.#newSnapshots.set(id, snapshot);
  }

  snapshot(id: string | undefined): Snapshot | undefined {
    if (id === undefined) return undefined;
    return this.#newSnapshots.get(id) ?? this.#files.read<Snapshot>(snapshotFile(id));
  }

  /**
   * Hooks of one session run side by side, so this event's changes are made again to the stored state, under a lock.
   * Returns the state that they were made to. A session that has met no project has nothing worth keeping.
   */
  async save(deadline: Deadline): Promise<SessionState> {
    const { projects, reserved, told, isOfUnreadHost } = this.#state;
    const isWorthKeeping = Object.keys({ ...projects, ...reserved }).length + told.length > 0 || isOfUnreadHost ||
      this.#files.names().length > 0;
    if (this.#unsaved.length === 0 || !isWorthKeeping || !this.#files.makeFolder()) return this.#state;
    const lock = Deno.openSync(join(this.#files.path, LOCK_FILE), { write: true, create: true, mode: 0o600 });
    try {
      while (!lock.tryLockSync(true)) {
        if (deadline.hasPassed) throw new Refusal("STORE_BUSY", `Another hook holds ${this.#files.path}`);
        await sleep(1);
      }
      const before = storedState(this.#files) ?? this.#first;
      this.#write(before, this.#unsaved.reduce(evolveSession<PlannedRun, Reserved>, before));
      return before;
    } finally {
      lock.close();
    }
  }

  #write(before: SessionState, after: SessionState): void {
    const needed = snapshotsOf(after);
    for (const [id, snapshot] of this.#newSnapshots) {
      if (needed.has(id) && !this.#files.writtenAt(snapshotFile(id))) this.#files.write(snapshotFile(id), snapshot);
    }
    this.#files.write(STATE_FILE, after);
    for (const id of snapshotsOf(before).difference(needed)) this.#files.remove(snapshotFile(id));
    this.#state = after;
    this.#unsaved = [];
  }

  /** What the hooks of other sessions in this project have reported since then. */
  writesOfOthers(root: string, since: number): Write[] {
    const all = new LocalFiles(this.workspace, "sessions");
    return all.names()
      .filter((key) => key !== this.key && (all.writtenAt(key) ?? 0) >= since - FOLDER_CLOCK_TICK_MS)
      .flatMap((key) => {
        const other = new LocalFiles(this.workspace, "sessions", key).read<SessionState>(STATE_FILE);
        return other?.version === SESSION_VERSION && other.projects[root] ? other.writes : [];
      })
      .filter(({ to }) => to >= since);
  }
}

/** At most once a day, because it looks at every session. */
export function forgetOldSessions(workspace: string): void {
  const sessions = new LocalFiles(workspace, "sessions");
  if (sessions.ageOf(".tidied") <= DAY_MS) return;
  sessions.removeOlderThan(KEPT_SESSION_DAYS * DAY_MS);
  sessions.write(".tidied", null);
}
