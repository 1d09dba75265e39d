import pg from "pg";
import type { ErrorCode } from "../../platform/error_codes.ts";
import { withoutKnownSecrets } from "../../platform/redaction.ts";
import { messageOf, Refusal } from "../../platform/refusal.ts";

const POOL_SIZE = 4;
const CONNECT_TIMEOUT_MS = 5000;
/** For a server that has vanished without closing its connections. */
const QUERY_TIMEOUT_MS = 10_000;

/** By SQLSTATE. Every other failure means that the store cannot be used now. */
const CODES: Record<string, ErrorCode> = {
  "40001": "STORE_BUSY", // serialization failure
  "40P01": "STORE_BUSY", // deadlock
  "55P03": "STORE_BUSY", // lock time-out
  "53100": "STORE_FULL",
  "23503": "STORE_DAMAGED", // foreign key
  "23505": "STORE_DAMAGED", // unique key
  "XX001": "STORE_DAMAGED",
  "XX002": "STORE_DAMAGED",
};

export interface Server {
  pool: pg.Pool;
  /** Codes a driver's error, and takes every part of the URL out of its words. */
  coded(error: unknown): Refusal;
}

function parseUrl(text: string): { url: URL; secrets: string[] } {
  try {
    const url = new URL(text);
    const parts = [url.password, url.username, url.hostname, url.port, url.pathname.slice(1)].map(decodeURIComponent);
    const named = ["password", "user", "host"].map((name) => url.searchParams.get(name) ?? "");
    if (/^postgres(ql)?:$/.test(url.protocol)) return { url, secrets: [...parts, ...named].filter(Boolean) };
  } catch {
    // The parser's error quotes the URL.
  }
  throw new Refusal(
    "SETTINGS_INVALID",
    "store.url_file must hold one postgres:// URL, with special characters percent-encoded",
  );
}

export function serverAt(text: string): Server {
  const { url, secrets } = parseUrl(text);
  // Without this the driver gives sslmode meanings of its own.
  url.searchParams.set("uselibpqcompat", "true");
  // The driver would fill in what the URL leaves out from the host's environment.
  for (const name of Object.keys(Deno.env.toObject())) if (name.startsWith("PG")) Deno.env.delete(name);
  pg.types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    connectionString: url.href,
    fallback_application_name: "packr-agent-mcp",
    max: POOL_SIZE,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    query_timeout: QUERY_TIMEOUT_MS,
    keepAlive: true,
  });
  // A lost connection is reported by the query that meets it; unheard, the event would end the process.
  pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  return {
    pool,
    coded(error) {
      const code = error instanceof Error && "code" in error ? String(error.code) : "";
      const message = withoutKnownSecrets(messageOf(error) || code, secrets, { wholeWords: true });
      return new Refusal(CODES[code] ?? "STORE_UNAVAILABLE", `PostgreSQL: ${message}`);
    },
  };
}
