// What the handler of an event works with. Whatever is slow to load or to read is loaded on first use, and only once.
import { fileNameOf, mayHoldWords, type ReadLine } from "../adapters/shell/command.ts";
import type { Project } from "../config/rules.ts";
import { isInPostgres, type Setup } from "../config/setup.ts";
import { databasePathOf, nameFor, wordKeyOf } from "../config/state_directory.ts";
import type { HookEvent, HostCall, ShellLine } from "../hosts/event.ts";
import type { Deadline } from "../platform/clock.ts";
import { SERVER_NAME } from "../platform/program.ts";
import { Refusal } from "../platform/refusal.ts";
import { adviceWhenBusy } from "../store/lock_holder.ts";
import { transactBy, type Work } from "../store/store.ts";
import type { WordKey } from "../store/word_keys.ts";
import type { Profile } from "../tools/profiles.ts";
import type { HostSession } from "../workflows/agents/host_sessions.ts";
import type { ProjectFiles } from "../workflows/checks/project_files.ts";
import { type BrokenProject, changedRules, faultNotice, findProject, isBroken } from "../workflows/projects/project.ts";
import type { RulesReader } from "../workflows/once/rules_in_force.ts";
import type { Seen } from "../workflows/sessions/recording.ts";
import { SessionFile, sessionKey } from "../workflows/sessions/session_file.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** The longest that an agent is kept waiting for the store. */
const STORE_WAIT_MS = 5000;

/** Reading files may take this share of the time that is left, so that its result can still be saved. */
const SHARE_FOR_FILES = 0.75;

/** A line of nothing but these runs no other program. */
const ONLY_READS = /^\s*((cat|cd|echo|find(?!.* -(exec|ok))|git|grep|head|ls|nl|pwd|rg|sed|sort|tail|wc)(\s|$)|$)/;

/** The programs that run scripts or tools, and the words by which checks' own programs go. */
const RUNS_CHECKS =
  /\b([pb]?n(pm|px)|yarn|bunx?|deno|node|g?make|just|mise|composer|go|cargo|mvnw?|gradlew?|dotnet|mix|jest|mocha|phpunit|pest|tsc|biome|ruff|mypy|prettier)\b|test|spec|lint|check/i;

/** What an event's ended calls show, and what is to be said of them. */
export interface Endings {
  seen: Seen;
  forAgent: (string | undefined)[];
}

/** The shell lines of one event, each parsed once. */
export class Lines {
  readonly #read = new Map<string, ReadLine>();

  async read({ line, folder, dialect }: ShellLine): Promise<ReadLine> {
    const key = `${dialect}\n${folder}\n${line}`;
    const read = this.#read.get(key) ??
      (await import("../adapters/shell/line.ts")).readShellLine(line, { folder, dialect });
    this.#read.set(key, read);
    return read;
  }

  /** Whether a call can change files. One that cannot be read is taken to. */
  async mayWrite({ kind, shell }: HostCall): Promise<boolean> {
    if (!shell) return kind !== "read";
    const { isReadOnlyLine } = await import("../adapters/shell/line.ts");
    return !isReadOnlyLine(await this.read(shell));
  }
}

/** A person may give the server any name that has ours among its words. */
export function isOurTool({ mcp }: HostCall): boolean {
  return mcp?.server.split(/[^a-z]+/i).includes(SERVER_NAME) ?? false;
}

/** Names a line among its session's running calls. Where a host gives no ID, a line is known by its text and folder. */
export function keyOfLine({ id, shell }: HostCall): string {
  return id === undefined ? nameFor(shell?.line ?? "", shell?.folder ?? "") : nameFor(id);
}

/**
 * Names a guarded call in the record. No two calls with no ID and the same text run at once, because the second is
 * denied while the first has not ended.
 */
export function keyOfGuardedCall({ session }: HookEvent, { id, tool, input, shell }: HostCall): string {
  if (id !== undefined) return nameFor(session, id);
  return nameFor(session, tool, shell ? `${shell.folder}\n${shell.line}` : JSON.stringify(input ?? null));
}

/** The texts that are there, one to a line. Undefined when there are none. */
export function asLines(...texts: (string | false | undefined)[]): string | undefined {
  return texts.filter(Boolean).join("\n") || undefined;
}

export class EventContext {
  readonly setup: Setup;
  /** Those of the event's folders whose rules cannot be read. */
  readonly broken: BrokenProject[] = [];
  #files?: ProjectFiles;
  #storeDeadline?: Deadline;
  #wordKey?: WordKey;

  private constructor(
    readonly event: HookEvent,
    readonly options: { host: string; enforce: boolean; profile: Profile },
    readonly workspace: Workspace,
    public deadline: Deadline,
    readonly lines: Lines,
    readonly session: SessionFile,
  ) {
    this.setup = workspace.setup;
  }

  static async open(
    event: HookEvent,
    options: EventContext["options"],
    workspace: Workspace,
    deadline: Deadline,
    lines: Lines,
  ): Promise<EventContext> {
    const session = await SessionFile.open(workspace.setup.root, sessionKey(options.host, event.session));
    return new EventContext(event, options, workspace, deadline, lines, session);
  }

  get hostSession(): HostSession {
    const { session, subagent, subagentType, model } = this.event;
    return { host: this.options.host, session, subagent, subagentType, model };
  }

  get wordKey(): WordKey {
    return this.#wordKey ??= wordKeyOf(this.setup.root);
  }

  /** A digest for the record of something that an agent typed or saw. Without the key, no guess at it can be tested. */
  keyed(text: string): string {
    return nameFor(this.wordKey.secret, text);
  }

  get rulesReader(): RulesReader {
    const { projects, startedAt } = this.session.state;
    return { workspace: this.setup.root, pinned: projects, startedAt };
  }

  /** Every project that the session has been in. */
  get projects(): Project[] {
    return Object.values(this.session.state.projects).map(({ project }) => project);
  }

  /** Finds the projects that these folders lie in, and pins the rules of any that is new to the session. */
  async meet(folders: (string | undefined)[]): Promise<Project[]> {
    const found = new Map<string, Project>();
    for (const folder of new Set(folders)) {
      const project = await findProject(
        this.setup.root,
        folder,
        this.session.state.projects,
        this.event.moment === "start",
      );
      if (!project) continue;
      if (!isBroken(project)) found.set(project.root, project);
      else if (!this.broken.some(({ root }) => root === project.root)) this.broken.push(project);
    }
    for (const project of found.values()) {
      const pinned = this.session.state.projects[project.root]?.project;
      if (!pinned || (pinned.rules.inferred && !project.rules.inferred)) {
        this.session.change({ kind: "project_met", project });
      }
    }
    return [...found.values()];
  }

  /** The projects whose checks the line may run, by any spelling or script. Only for those need it be parsed. */
  mayRunCheck({ line }: ShellLine): Project[] {
    const bare = line.replace(/["'\\]/g, "");
    const isReading = !/[`$]/.test(line) &&
      bare.split(/[;|\n(){}]|(?<!>)&/).every((command) => ONLY_READS.test(command));
    return this.projects.filter(({ rules: { checks } }) =>
      checks.some(({ spellings }) => {
        const holds = (words: string[]): boolean => mayHoldWords(line, words);
        const steps = spellings.flat();
        if (isReading) return steps.some(({ words }) => ONLY_READS.test(words[0] ?? "") && holds(words));
        return RUNS_CHECKS.test(bare) ||
          steps.some(({ words }) => words.slice(0, 2).some((word) => holds([fileNameOf(word)])));
      })
    );
  }

  async files(): Promise<ProjectFiles> {
    const { ProjectFiles } = await import("../workflows/checks/project_files.ts");
    return this.#files ??= new ProjectFiles(
      this.setup.root,
      this.deadline.within(this.deadline.remainingMs * SHARE_FOR_FILES),
    );
  }

  /** Reads the files of those projects that the session has no snapshot of, before it can change them. */
  async noteFiles(projects: Project[]): Promise<void> {
    for (const project of projects) {
      const { root, rules } = project;
      const { projects, writes, turn } = this.session.state;
      const isEdited = writes.some(({ paths, to }) => to >= turn.since && paths?.some((path) => path.startsWith(root)));
      if (rules.checks.length === 0 || projects[root]?.atTurnStart || isEdited) continue;
      const { keepContents } = await import("../workflows/checks/snapshots.ts");
      const snapshot = keepContents(this.session, await this.files(), project);
      if (snapshot) this.session.change({ kind: "files_noted", root, snapshot });
    }
  }

  /** Runs what needs the store. All such work of one event shares one wait. */
  async withStore<Result>(use: (deadline: Deadline) => Promise<Result>): Promise<Result> {
    try {
      return await use(this.#storeDeadline ??= this.deadline.within(STORE_WAIT_MS));
    } catch (error) {
      if (!(error instanceof Refusal && error.code === "STORE_BUSY")) throw error;
      const next_action = adviceWhenBusy(isInPostgres(this.setup) ? undefined : databasePathOf(this.setup.root));
      throw new Refusal("STORE_BUSY", "The store stayed busy for as long as a hook can wait", { next_action });
    }
  }

  transact<Result>(mode: "read" | "write", work: Work<Result>): Promise<Result> {
    return this.withStore((deadline) => transactBy(deadline, this.workspace.store, mode, work));
  }

  /** For a notice that is given only once. It counts as given. */
  isFirstTime(key: string): boolean {
    if (this.session.state.told.includes(key)) return false;
    this.session.change({ kind: "told", key });
    return true;
  }

  /**
   * What the person has to be told of the rules. A changed file is reported once for each kind of occasion. A broken
   * one is reported every time, except after a call, where that would drown the session.
   */
  rulesNotices(occasion: "start" | "call" | "stop"): string[] {
    const isFirstTime = (...what: string[]): boolean => this.isFirstTime(nameFor(occasion, ...what));
    const changed = this.projects.filter((project) => {
      const present = changedRules(project);
      return present !== undefined && isFirstTime(project.file, present);
    });
    return [
      ...this.broken.filter(({ root, fault }) => occasion !== "call" || isFirstTime(root, fault.message)).map(
        faultNotice,
      ),
      ...changed.map(({ file }) =>
        `packr: ${file} has changed. This session keeps the rules that it first saw, with any added once rules; a new one takes the new rules.`
      ),
    ];
  }
}
