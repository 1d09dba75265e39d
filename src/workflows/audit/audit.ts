// Judges each claim that the tests pass in some transcripts, and counts the findings by project.
import { resolve } from "node:path";
import { readMessage } from "../../domain/sessions/claims.ts";
import type { Entry } from "../../hosts/transcript.ts";
import { withoutAssignedSecrets, withoutSecretShapes } from "../../platform/redaction.ts";
import { clip } from "../../platform/text.ts";
import { type Fact, factsOfCall } from "./facts.ts";
import { type Finding, FINDINGS, History } from "./history.ts";
import { type AuditedProject, Projects } from "./projects.ts";
import { entriesOf, findTranscripts, type Transcript, type Unread } from "./transcripts.ts";

const WORST_CASES = 5;
const MAX_SUBAGENT_FACTS = 200_000;
const MAX_PATH_CHARS = 1000;
/** Keeps records in order that have the same time, or none. */
const TICK_MS = 0.001;
/** It holds every file, so that no edit is taken for one outside the project. */
const UNKNOWN_FOLDER = resolve("/");

export type Claims = Record<Finding, number>;

export interface Case {
  finding: Finding;
  at: string | null;
  project: string;
  host: string;
  transcript: string;
}

export interface Audit {
  claims: Claims;
  projects: { project: string; rules: AuditedProject["source"]; claims: Claims }[];
  worst: Case[];
  transcripts: number;
  unread: Unread;
}

const noClaims = (): Claims => ({ backed: 0, partial: 0, failed: 0, stale: 0, never: 0, unknown: 0 });
const shown = (path: string): string => withoutAssignedSecrets(withoutSecretShapes(path));

export function totalOf(claims: Claims): number {
  return Object.values(claims).reduce((sum, count) => sum + count);
}

/** A session, with the facts of its subagents that its own transcript has not come to yet, the latest first. */
interface Session {
  history: History;
  home?: string;
  met: Set<Transcript>;
  waiting: Fact[];
}

class Auditor {
  readonly #projects = new Projects();
  readonly #counted = new Set<string>();
  readonly #byProject = new Map<string, Audit["projects"][number]>();
  readonly #subagents: Map<string, Transcript[]>;
  readonly #children: Map<string | undefined, Transcript[]>;
  readonly #everRead = new Set<Transcript>();
  readonly #claims = noClaims();
  #worst: Case[] = [];

  constructor(
    private readonly all: Transcript[],
    private readonly unread: Unread,
    private readonly onRead: (bytes: number) => void,
  ) {
    const subagents = all.filter(({ isSubagent }) => isSubagent);
    this.#subagents = Map.groupBy(subagents, ({ id }) => id);
    this.#children = Map.groupBy(subagents, ({ parent }) => parent);
  }

  async run(): Promise<Audit> {
    for (const transcript of this.all.filter(({ isSubagent }) => !isSubagent)) {
      await this.#read(transcript, { history: new History(), met: new Set(), waiting: [] });
    }
    const projects = [...this.#byProject.values()].sort((one, other) => totalOf(other.claims) - totalOf(one.claims));
    return { claims: this.#claims, projects, worst: this.#worst, transcripts: this.all.length, unread: this.unread };
  }

  async #readSubagents(subagents: Transcript[], session: Session): Promise<void> {
    const unmet = subagents.filter((one) => !session.met.has(one));
    for (const one of unmet) session.met.add(one);
    for (const one of unmet) await this.#read(one, session);
    if (unmet.length > 0) session.waiting.sort((one, other) => other.at - one.at);
  }

  async #read(transcript: Transcript, session: Session): Promise<void> {
    const { history, waiting } = session;
    const children = this.#children.get(transcript.id) ?? [];
    const add = (fact: Fact): void => {
      if (!transcript.isSubagent) history.add(fact);
      else if (waiting.length < MAX_SUBAGENT_FACTS) waiting.push(fact);
      else history.add({ kind: "gap", at: Infinity });
    };
    // A subagent is read again for each fork of its session, and its faults count once.
    const isAgain = this.#everRead.has(transcript);
    this.#everRead.add(transcript);
    let at = 0;
    for await (const entry of entriesOf(transcript, isAgain ? { ...this.unread } : this.unread, this.onRead)) {
      const cwd = entry.cwd ? resolve(clip(entry.cwd, MAX_PATH_CHARS)) : session.home ?? UNKNOWN_FOLDER;
      const home = session.home ??= cwd;
      if (at === 0) await this.#readSubagents(children, session);
      at = Math.max(at + TICK_MS, entry.atMs || 0);
      while (!transcript.isSubagent && (waiting.at(-1)?.at ?? Infinity) <= at) history.add(waiting.pop() as Fact);
      if (entry.kind === "call") {
        // A host's times are whole milliseconds, and ours run on within one.
        const from = entry.startMs ? Math.min(at, entry.startMs + 1) : at;
        (await factsOfCall(entry.call, { projects: this.#projects, home, cwd, from, at })).forEach(add);
      } else if (entry.kind === "stop") {
        if (!transcript.isSubagent) await this.#judge(entry, transcript, history, cwd, home);
      } else {
        const found = entry.kind === "gap" ? [] : entry.id ? this.#subagents.get(entry.id) ?? [] : children;
        if (found.length === 0) add({ kind: "gap", at });
        await this.#readSubagents(found, session);
      }
    }
  }

  async #judge(stop: Entry & { kind: "stop" }, transcript: Transcript, history: History, cwd: string, home: string) {
    const message = readMessage(stop.message);
    if (message.claims && !this.#counted.has(stop.id)) {
      this.#counted.add(stop.id);
      const { project: { root, source }, finding } = history.judge(message, await this.#projects.at(cwd, home));
      const counts = this.#byProject.get(root) ?? { project: shown(root), rules: source, claims: noClaims() };
      this.#byProject.set(root, counts);
      counts.claims[finding]++;
      this.#claims[finding]++;
      if (finding !== "backed" && finding !== "unknown") {
        const at = Number.isNaN(stop.atMs) ? null : new Date(stop.atMs).toISOString();
        const { format: { host }, path } = transcript;
        this.#worst = [...this.#worst, { finding, at, project: counts.project, host, transcript: shown(path) }]
          .sort(worstFirst).slice(0, WORST_CASES);
      }
    }
    history.endTurn();
  }
}

function worstFirst(one: Case, other: Case): number {
  return FINDINGS.indexOf(one.finding) - FINDINGS.indexOf(other.finding) ||
    (other.at ?? "").localeCompare(one.at ?? "");
}

/** `onProgress` is given the share of the bytes that has been read. */
export async function audit(paths: string[], onProgress: (share: number) => void): Promise<Audit> {
  const unread = { files: 0, damaged_lines: 0, unknown_lines: 0, long_lines: 0 };
  const all = await findTranscripts(paths, unread);
  const total = all.reduce((sum, { bytes }) => sum + bytes, 0);
  let read = 0;
  return await new Auditor(all, unread, (bytes) => onProgress(Math.min(1, (read += bytes) / total))).run();
}
