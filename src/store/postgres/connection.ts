import pg from "pg";
import type { ErrorCode } from "../../platform/error_codes.ts";
import { withoutKnownSecrets } from "../../platform/redaction.ts";
import { messageOf, Refusal } from "../../platform/refusal.ts";
import { dial } from "./dialling.ts";
import { Pool } from "./pool.ts";
import { targetOf } from "./target.ts";

/** By SQLSTATE. Every other failure means that the store cannot be used now. */
const CODES: Record<string, ErrorCode> = {
  "40001": "STORE_BUSY", // serialization failure
  "40P01": "STORE_BUSY", // deadlock
  "55P03": "STORE_BUSY", // lock time-out
  "53100": "STORE_FULL",
  "23503": "STORE_DAMAGED", // foreign key
  "23505": "STORE_DAMAGED", // unique key
  "42P01": "STORE_DAMAGED", // a table is missing
  "XX001": "STORE_DAMAGED",
  "XX002": "STORE_DAMAGED",
};

export interface Server {
  pool: Pool;
  /** Codes a driver's error, and takes every part of the URL out of its words. */
  coded(error: unknown): Refusal;
}

export function serverAt(url: string, queryTimeoutMs: number): Server {
  const target = targetOf(url);
  const places = target.addresses.flatMap(({ host, port }) => [host, String(port)]);
  const secrets = [target.password ?? "", target.user, target.dbname, ...places];
  // The driver would fill in what the URL leaves out from the host's environment.
  for (const name of Object.keys(Deno.env.toObject())) if (/^PG/i.test(name)) Deno.env.delete(name);
  pg.types.setTypeParser(pg.types.builtins.INT8, Number);
  return {
    pool: new Pool(() => dial(target, queryTimeoutMs)),
    coded(error) {
      if (error instanceof Refusal) return error;
      const code = error instanceof Error && "code" in error ? String(error.code) : "";
      const message = withoutKnownSecrets(messageOf(error) || code, secrets, { wholeWords: true });
      return new Refusal(CODES[code] ?? "STORE_UNAVAILABLE", `PostgreSQL: ${message}`);
    },
  };
}
