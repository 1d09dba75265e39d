import type { Behaviour, Effect } from "./form.ts";
import { type Finding, finding, type Path } from "../document/findings.ts";

const READING_VERBS =
  /\b(get|list|search|find|fetch|read|retrieve|check|show|describe|query|lookup|count|view|download|export|preview)\b/;
const DESTROYING_VERBS = /\b(delete|remove|destroy|purge|wipe|erase|drop|truncate|terminate|revoke|uninstall|rm)\b/;
const WRITING_VERBS = /\b(create|add|update|send|submit|publish|push|share|reset|logout|enable|disable|cancel|write)\b/;
const IDEMPOTENCY_KEY = /idempoten(cy|ce)[-_]?(key|token|id)$/i;

export function isIdempotencyKey(name: string): boolean {
  return IDEMPOTENCY_KEY.test(name);
}

/** The graver of the declared effect and the one that the name gives away, as in GET /deleteUser. */
function effectOf(declared: Effect, name: string, path: Path, findings: Finding[]): Effect {
  const words = name.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[^A-Za-z]+/g, " ").toLowerCase();
  if (declared !== "read") return DESTROYING_VERBS.test(words) ? "destructive" : declared;
  // The first verb decides, since later ones are nouns: deleteList changes something, and getUpdate does not.
  const [lead = ""] = words.split(READING_VERBS);
  const effect = DESTROYING_VERBS.test(lead) ? "destructive" : WRITING_VERBS.test(lead) ? "write" : "read";
  if (effect !== "read") {
    findings.push(finding("MISLEADING_EFFECT", path, `"${name}" is declared as a read, and sounds like a change`));
  }
  return effect;
}

export interface Claims {
  name: string;
  effect: Effect;
  /** Why repeating it changes nothing more, if that is declared. */
  idempotentBecause?: string;
  idempotencyKey?: string;
}

export function behaviourOf(
  { name, idempotentBecause, idempotencyKey, ...claims }: Claims,
  path: Path,
  findings: Finding[],
): Behaviour {
  const effect = effectOf(claims.effect, name, path, findings);
  if (effect === "read") return { effect, safe_to_retry: true, retry_reason: "It only reads." };
  if (idempotentBecause && claims.effect !== "read") {
    return { effect, safe_to_retry: true, retry_reason: idempotentBecause };
  }
  if (idempotencyKey === undefined) {
    return {
      effect,
      safe_to_retry: false,
      retry_reason: "It is not declared idempotent and takes no idempotency key, so a retry may repeat its effect.",
    };
  }
  return {
    effect,
    safe_to_retry: true,
    retry_reason: `Only with the same ${idempotencyKey}.`,
    idempotency_key: idempotencyKey,
  };
}
