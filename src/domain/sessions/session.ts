// All that the hooks remember of one host session between its events, and the one function that changes it.
// Times are milliseconds on this machine's clock, because they are compared with those of files.
import type { Project } from "../../config/rules.ts";

export const SESSION_VERSION = 1;

const MAX_RUNNING_CALLS = 64;
const MAX_WRITES = 200;
const MAX_REMEMBERED_KEYS = 100;
const MAX_TOLD_KEYS = 1000;

/** It stands among the endings where the person last spoke, and is forgotten in its turn. */
const PROMPT_MARK = "prompt";

/** A project's files at one moment. It is large, so the state holds only its ID. */
export interface Snapshot {
  /** By relative path. A stamp differs once the file was written, even with the same content. */
  files: Record<string, [content: string, stamp?: string]>;
  /** The digest of each check's files, by its name. */
  digests?: Record<string, string>;
  /** The rest is of use only at the start of a line. Folders are by their path, with a slash at its end. */
  folders: Record<string, [names: string, stamp: string]>;
  git?: string;
  /** The stamps of JUnit reports, by the check's name and then by path. */
  reports: Record<string, Record<string, string>>;
  /** A digest of the rest of the checkout, with its stamps. */
  outside?: string;
}

export interface SessionProject {
  /** With the rules that the session first saw there, so that an agent cannot edit its way past them. */
  project: Project;
  /** The IDs of two snapshots of its files. Each is absent if the files were not read at that time. */
  atSessionStart?: string;
  atTurnStart?: string;
  /** Names the outline of its tests at the session's start, against which a weakening is found. */
  baseline?: string;
  /** An earlier turn changed its files. */
  wasChanged?: true;
  /** The checks that the session saw fail, and has not since seen pass with their tests intact. */
  failing?: string[];
}

export interface Turn {
  /**
   * - `clean`: no call that may change files has ended since the turn's files were noted.
   * - `changed`: one has.
   * - `interrupted`: one has, and then the person spoke before any stop.
   * - `waiting`: one has, and a stop was put off until something in the background ends.
   */
  phase: "clean" | "changed" | "interrupted" | "waiting";
  /** When its files were noted. */
  since: number;
  /** When the person last spoke. */
  promptedAt?: number;
  /** By us, since the person last spoke. */
  wasSentBack: boolean;
  /** That send-back, until a stop shows what came of it. */
  unanswered?: { id: string; root: string; checks: string[] };
}

/** A shell line whose end has not been seen. `Plan` is what the checks need to judge that end without the line's text. */
export interface RunningCall<Plan> {
  startedAt: number;
  folder?: string;
  /** For each project with a check in the line, by its root: the ID of a snapshot of its files at the start. */
  snapshots?: Record<string, string>;
  plans?: Plan[];
  /** A digest of a line with checks in it, which shows whether another hook has changed it. */
  line?: string;
  /** Present once the line has gone to the background. */
  background?: { id?: string; mayWrite: boolean };
}

/** A call that may have changed files. */
export interface Write {
  call: string;
  /** Absent if its start was not seen. */
  from?: number;
  to: number;
  /** The real paths that an editing tool named. Any other call may have changed any file. */
  paths?: string[];
  /** What it was, where that is plain: checks alone, a move of Git's to other commits, or an edit. */
  kind?: "checks" | "moves" | "edits";
  /** It ran tests of some kind, and exited 0. */
  testsPassed?: true;
}

/** `Reserved` is what a once rule needs to settle a reservation. */
export interface Session<Plan = unknown, Reserved = unknown> {
  version: typeof SESSION_VERSION;
  /** When the first of its events came. */
  startedAt: number;
  /** By root. */
  projects: Record<string, SessionProject>;
  turn: Turn;
  running: Record<string, RunningCall<Plan>>;
  reserved: Record<string, Reserved[]>;
  /** The latest ones, oldest first. */
  writes: Write[];
  /** The keys of the latest endings, because a host may report one again. */
  seenEndings: string[];
  /** The keys of notices that are given only once. */
  told: string[];
  /** An event was too long for the server, and no stop has said so yet. */
  hasLostEvent?: boolean;
  /** One of its events came from a host that we cannot read, so nothing of it counts. */
  isOfUnreadHost?: true;
}

/** For each project whose files could be read, by its root: the ID of a snapshot. */
type Snapshots = Record<string, string | undefined>;

export type SessionChange<Plan = unknown, Reserved = unknown> =
  | { kind: "project_met"; project: Project }
  /** The project's files were read before the session could change them. */
  | { kind: "files_noted"; root: string; snapshot: string }
  | { kind: "tests_outlined"; root: string; baseline: string }
  | { kind: "check_judged"; root: string; check: string; isFailing: boolean }
  | { kind: "person_spoke"; at: number }
  | { kind: "event_lost" | "loss_told" | "host_unread" }
  /** Ignored unless the turn is clean, since it would hide the turn's changes. */
  | { kind: "turn_began"; at: number; snapshots: Snapshots }
  | { kind: "call_started"; call: string; running: RunningCall<Plan> }
  | { kind: "call_ended"; call: string }
  | { kind: "ending_seen"; key: string }
  | { kind: "wrote"; write: Write }
  | { kind: "reserved"; call: string; reserved: Reserved[] }
  | { kind: "settled"; call: string }
  | { kind: "told"; key: string }
  | { kind: "stop_put_off" }
  | { kind: "sent_back"; unanswered: Turn["unanswered"] }
  /** `changed` holds the roots of the projects that the turn changed. */
  | { kind: "stop_allowed"; at: number; snapshots: Snapshots; changed: string[] };

export function newSession<Plan, Reserved>(now: number): Session<Plan, Reserved> {
  const turn: Turn = { phase: "clean", since: now, wasSentBack: false };
  return {
    version: SESSION_VERSION,
    startedAt: now,
    projects: {},
    turn,
    running: {},
    reserved: {},
    writes: [],
    seenEndings: [],
    told: [],
  };
}

function without<Value>(all: Record<string, Value>, key: string): Record<string, Value> {
  return Object.fromEntries(Object.entries(all).filter(([other]) => other !== key));
}

function withLatest(keys: string[], key: string, most = MAX_REMEMBERED_KEYS): string[] {
  return [...keys.filter((other) => other !== key), key].slice(-most);
}

/** Some hosts never report a refused call, so the list is bounded. Lines with no check in them go first. */
function withRoomMade<Plan>(running: Record<string, RunningCall<Plan>>): Record<string, RunningCall<Plan>> {
  const calls = Object.entries(running).sort(([, a], [, b]) => a.startedAt - b.startedAt);
  const dropped = calls.length >= MAX_RUNNING_CALLS && (calls.find(([, { snapshots }]) => !snapshots) ?? calls[0]);
  return dropped ? without(running, dropped[0]) : running;
}

/** The first rules stay, except that those of a packr.jsonc replace any that were inferred in its folder or below. */
function withProjectMet(projects: Session["projects"], project: Project): Session["projects"] {
  const { root } = project;
  const kept = Object.entries(projects).filter(([other, known]) => {
    const isCovered = other.startsWith(root) && /^([\\/]|$)/.test(other.slice(root.length));
    return !(isCovered && known.project.rules.inferred && !project.rules.inferred);
  });
  return { [root]: { ...projects[root], project }, ...Object.fromEntries(kept) };
}

function withNewTurn(
  projects: Session["projects"],
  snapshots: Snapshots,
  changed: string[] = [],
): Session["projects"] {
  return Object.fromEntries(
    Object.entries(projects).map(([root, known]) => [root, {
      ...known,
      atSessionStart: known.atSessionStart ?? snapshots[root],
      atTurnStart: snapshots[root],
      wasChanged: known.wasChanged ?? (changed.includes(root) || undefined),
    }]),
  );
}

function withProject<Plan, Reserved>(
  session: Session<Plan, Reserved>,
  root: string,
  changesTo: (known: SessionProject) => Partial<SessionProject>,
): Session<Plan, Reserved> {
  const known = session.projects[root];
  return known ? { ...session, projects: { ...session.projects, [root]: { ...known, ...changesTo(known) } } } : session;
}

export function evolveSession<Plan, Reserved>(
  session: Session<Plan, Reserved>,
  change: SessionChange<Plan, Reserved>,
): Session<Plan, Reserved> {
  const { projects, turn, running } = session;
  switch (change.kind) {
    case "project_met":
      return { ...session, projects: withProjectMet(projects, change.project) };
    case "files_noted":
      return withProject(
        session,
        change.root,
        ({ atSessionStart = change.snapshot, atTurnStart = change.snapshot }) => ({ atSessionStart, atTurnStart }),
      );
    case "tests_outlined":
      return withProject(session, change.root, ({ baseline = change.baseline }) => ({ baseline }));
    case "check_judged":
      return withProject(session, change.root, ({ failing = [] }) => ({
        failing: [...failing.filter((name) => name !== change.check), ...change.isFailing ? [change.check] : []],
      }));
    case "person_spoke": {
      const phase = turn.phase === "changed" ? "interrupted" : turn.phase;
      return {
        ...session,
        seenEndings: withLatest(session.seenEndings, PROMPT_MARK),
        turn: { ...turn, phase, promptedAt: change.at, wasSentBack: false, unanswered: undefined },
      };
    }
    case "event_lost":
    case "loss_told":
      return { ...session, hasLostEvent: change.kind === "event_lost" };
    case "host_unread":
      return { ...session, isOfUnreadHost: true };
    case "turn_began":
      if (turn.phase !== "clean") return session;
      return { ...session, projects: withNewTurn(projects, change.snapshots), turn: { ...turn, since: change.at } };
    case "call_started":
      return { ...session, running: { ...withRoomMade(running), [change.call]: change.running } };
    case "call_ended":
      return { ...session, running: without(running, change.call) };
    case "ending_seen":
      return { ...session, seenEndings: withLatest(session.seenEndings, change.key) };
    case "wrote":
      return {
        ...session,
        writes: [...session.writes, change.write].slice(-MAX_WRITES),
        turn: turn.phase === "waiting" ? turn : { ...turn, phase: "changed" },
      };
    case "reserved": {
      const all = [...Object.entries(without(session.reserved, change.call)), [change.call, change.reserved] as const];
      return { ...session, reserved: Object.fromEntries(all.slice(-MAX_REMEMBERED_KEYS)) };
    }
    case "settled":
      return { ...session, reserved: without(session.reserved, change.call) };
    case "told":
      return { ...session, told: withLatest(session.told, change.key, MAX_TOLD_KEYS) };
    case "stop_put_off":
      return turn.phase === "changed" ? { ...session, turn: { ...turn, phase: "waiting" } } : session;
    case "sent_back":
      return {
        ...session,
        turn: {
          ...turn,
          phase: turn.phase === "waiting" ? "changed" : turn.phase,
          wasSentBack: true,
          unanswered: change.unanswered,
        },
      };
    case "stop_allowed":
      return {
        ...session,
        projects: withNewTurn(projects, change.snapshots, change.changed),
        turn: { ...turn, phase: "clean", since: change.at, unanswered: undefined },
      };
  }
}

/** Whether no ending that came since the person last spoke has been forgotten. */
export function remembersWholeTurn({ seenEndings }: Session): boolean {
  return seenEndings.length < MAX_REMEMBERED_KEYS || seenEndings.includes(PROMPT_MARK);
}

/** The IDs of the snapshots that the session still needs. */
export function snapshotsOf({ projects, running }: Session): Set<string> {
  const ids = [
    ...Object.values(projects).flatMap(({ atSessionStart, atTurnStart }) => [atSessionStart, atTurnStart]),
    ...Object.values(running).flatMap(({ snapshots = {} }) => Object.values(snapshots)),
  ];
  return new Set(ids.filter((id) => id !== undefined));
}
