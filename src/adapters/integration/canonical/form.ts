import type { JsonObject } from "../../../platform/json.ts";
import type { Finding, Path } from "../document/findings.ts";

export const EFFECTS = ["read", "write", "destructive"] as const;
export type Effect = typeof EFFECTS[number];

export interface Behaviour {
  effect: Effect;
  safe_to_retry: boolean;
  retry_reason: string;
  /** The argument that must be repeated on a retry. */
  idempotency_key?: string;
}

export interface CanonicalOperation extends Behaviour {
  id: string;
  description: string;
  /** How the system is called: a method and path, a tool name, or an argument vector. */
  invocation: JsonObject;
  /** Its $refs point into the canonical form's `$defs`. */
  input_schema: JsonObject;
  /** Any one of these sets of schemes is enough. None means that no authentication is declared. */
  auth: string[][];
}

export interface AuthScheme {
  name: string;
  type: string;
  in?: string;
  parameter?: string;
}

/** An operation as a reader finds it. Its details are read only if it is allowed. */
export interface FoundOperation {
  declaredId: string | undefined;
  /** The ID that an import gave it, which it keeps although other operations were dropped. */
  assignedId?: string;
  /** Another name that `allow` may use, and the source of an ID when none is declared. */
  label: string;
  path: Path;
  read(findings: Finding[]): Omit<CanonicalOperation, "id">;
}

/** What each of the three readers gives. */
export interface FoundInterface {
  shape: { type: string; version: string | null; title?: string; servers?: string[] };
  auth_schemes: AuthScheme[];
  operations: FoundOperation[];
  findings: Finding[];
}
