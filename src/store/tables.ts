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
  };
  events: {
    kind: string;
    stream_id: string;
    position: number;
    /** The caller's idempotency key, unique within the stream. */
    event_id: string | null;
    body: string;
    digest: string;
  };
}
