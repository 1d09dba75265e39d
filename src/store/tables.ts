import type { Generated } from "kysely";

export interface Tables {
  /** One row per applied migration. */
  migrations: { version: number };
  /** Each stream's folded state, so that no call has to read its history. */
  streams: {
    kind: string;
    id: string;
    length: number;
    digest: string;
    state: string;
    /** Why a person or an agent should look at this stream; null when there is no reason. */
    attention: string | null;
    /** These three are the fold's `StreamKeys`. The name is in JSON's quotes. */
    name: string | null;
    owner: string | null;
    seen_at: number | null;
    /** The version of the fold that gave the state, the label and the keys. */
    fold_version: number;
  };
  /** For each kind of stream, the fold version that its rows were last brought up to. No row means 1. */
  folds: { kind: string; version: number };
  events: {
    kind: string;
    stream_id: string;
    position: number;
    /** The caller's idempotency key, unique within the stream. */
    event_id: string | null;
    body: string;
    digest: string;
  };
  /** Agents' credentials. */
  sessions: { id: string; agent_id: string; assurance: "strong" | "weak"; token_key: string };
  /** The digest of something that an agent is found again by. */
  aliases: { key: string; agent_id: string };
  /** The keys by which the words of guarded calls are digested. */
  word_keys: { id: string; secret: string };
  /** What notes are filtered by. Derived from their streams. */
  notes: {
    number: Generated<number>;
    id: string;
    discovery_type: string;
    status: string;
    updated_at: number;
    /** Empty for a note that belongs to no project. */
    project: string;
    /** Higher for a more severe note. Null unless it is open. */
    weight: number | null;
  };
  /** Each repository or plain folder that was seen at a path, and the digests by which it is known elsewhere. */
  projects: {
    /** What its tasks are stored under: the path, with a number if another project was there first. */
    name: string;
    path: string;
    machine: string;
    /** It outlasts a renaming. Null where the file system does not tell. */
    folder: string | null;
    /** Equal in all its clones. */
    origin: string | null;
    /** Its origin's address. While that is unchanged so is `origin`, even if another repository takes a local one's place. */
    address: string | null;
    /** The first entry of Git's log, which a copy keeps. Empty before the first commit, and null outside Git. */
    history: string | null;
  };
  /** What missions are found by. Derived from their streams. */
  work: {
    id: string;
    state: string;
    is_task: 0 | 1;
    /** Empty for work that belongs to no project. */
    project: string;
    priority: number;
    /** When it was added, or last given back. */
    queued_at: number;
    /** The state of a task once nothing holds it back. Null if being held back would not make it wait. */
    state_when_free: string | null;
    /** The agent whose attempt is open. */
    holder: string | null;
    /** Who has to speak before the work can go on. */
    awaits: string | null;
    verified_by: string | null;
    /** How many of the missions that it comes after are not done. */
    unmet: number;
  };
  /** Task `id` comes after mission `after_id`. Derived from the tasks' streams. */
  work_order: { after_id: string; id: string };
  /** SQLite's full-text index; its row IDs are note numbers. */
  note_terms: { rowid: number; terms: string };
}
