import pg from "pg";
import { messageOf } from "../../platform/refusal.ts";
import type { Address, SslMode, Target } from "./target.ts";
import { tlsOptionsOf } from "./tls.ts";

/** Whether each attempt on a host uses TLS, in the order that libpq makes them. */
const TLS_ATTEMPTS: Record<SslMode, boolean[]> = {
  "disable": [false],
  "allow": [false, true],
  "prefer": [true, false],
  "require": [true],
  "verify-ca": [true],
  "verify-full": [true],
};

/** The SQLSTATE of a server that is starting or stopping. */
const CANNOT_CONNECT_NOW = "57P03";

const UNSUITABLE_WHEN = {
  "read-write": "current_setting('transaction_read_only') = 'on'",
  "primary": "pg_is_in_recovery()",
};

/** A host that is down, silent or of the wrong kind. One that answers and turns us away ends the search instead. */
class TryNextHost extends Error {}

function clientFor(target: Target, address: Address, useTls: boolean, queryTimeoutMs: number): pg.Client {
  const client = new pg.Client({
    ...address,
    user: target.user,
    password: target.password,
    database: target.dbname,
    options: target.options,
    application_name: target.application_name,
    fallback_application_name: target.fallback_application_name ?? "packr-agent-mcp",
    ssl: useTls && tlsOptionsOf(target),
    sslnegotiation: useTls ? target.sslnegotiation : undefined,
    enableChannelBinding: useTls && target.channel_binding !== "disable",
    keepAlive: target.keepalives !== "0",
    keepAliveInitialDelayMillis: target.keepaliveIdleMs,
    query_timeout: queryTimeoutMs,
  });
  // A lost connection is reported by the query that meets it; unheard, the event would end the process.
  return client.on("error", () => {});
}

/**
 * The driver binds the channel when it can, but never insists. These listeners come before its own, so they hang up
 * before a password is sent by any other method.
 */
function insistOnChannelBinding({ connection }: pg.Client, useTls: boolean): void {
  let bound = false;
  const hangUp = (): void => {
    connection.emit("error", new Error("channel_binding is required, and the server did not offer it"));
    connection.stream.destroy();
  };
  connection.on("authenticationCleartextPassword", hangUp).on("authenticationMD5Password", hangUp);
  connection.on("authenticationSASL", ({ mechanisms }: { mechanisms: string[] }) => {
    if (!useTls || !mechanisms.includes("SCRAM-SHA-256-PLUS")) hangUp();
  });
  connection.on("authenticationSASLFinal", () => bound = true);
  connection.on("authenticationOk", () => bound || hangUp());
}

async function requireSuitable(client: pg.Client, { target_session_attrs: wanted = "any" }: Target): Promise<void> {
  if (wanted === "any") return;
  const { rows } = await client.query(`select ${UNSUITABLE_WHEN[wanted]} as unsuitable`);
  if (rows[0].unsuitable) throw new TryNextHost(`the server does not meet target_session_attrs=${wanted}`);
}

function wordsOf(error: unknown): string {
  // A name with several addresses fails with one error for each, and no message of its own.
  return error instanceof AggregateError ? error.errors.map(messageOf).join(", ") : messageOf(error);
}

/** Connects a client, or throws with its socket closed. */
async function logIn(client: pg.Client, target: Target): Promise<void> {
  let answered = false;
  client.connection.once("connect", () => answered = true);
  const timeOut = (): void => void client.connection.stream.destroy(new TryNextHost("connect_timeout has passed"));
  const timer = target.connectTimeoutMs > 0 ? setTimeout(timeOut, target.connectTimeoutMs) : undefined;
  try {
    await client.connect();
    await requireSuitable(client, target);
  } catch (error) {
    client.connection.stream.destroy();
    const isStarting = error instanceof pg.DatabaseError && error.code === CANNOT_CONNECT_NOW;
    throw !answered || isStarting ? new TryNextHost(wordsOf(error)) : error;
  } finally {
    clearTimeout(timer);
  }
}

/** Connects to the first host that will do. The error of a failure tells of every attempt. */
export async function dial(target: Target, queryTimeoutMs: number): Promise<pg.Client> {
  const failures: unknown[] = [];
  for (const address of target.addresses) {
    // libpq never uses TLS on a Unix socket.
    for (const useTls of address.host.startsWith("/") ? [false] : TLS_ATTEMPTS[target.sslmode]) {
      const client = clientFor(target, address, useTls, queryTimeoutMs);
      if (target.channel_binding === "require") insistOnChannelBinding(client, useTls);
      try {
        await logIn(client, target);
        return client;
      } catch (error) {
        failures.push(error);
        if (error instanceof TryNextHost) break;
      }
    }
    if (!(failures.at(-1) instanceof TryNextHost)) break;
  }
  throw new Error([...new Set(failures.map(wordsOf))].join("; "));
}
