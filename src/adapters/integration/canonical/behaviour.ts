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

function wordsOf(name: string): string {
  return name.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[^A-Za-z]+/g, " ").toLowerCase();
}

/** The segment of a path that names its action: one that destroys, as in `/delete/user`, or else the last. */
export function actionInPath(template: string): string {
  const segments = template.replace(/\{[^{}]*\}/g, "").split("/").filter(Boolean);
  return segments.findLast((segment) => DESTROYING_VERBS.test(wordsOf(segment))) ?? segments.at(-1) ?? "";
}

/** Only the words before the first reading verb count: deleteList changes something, and getUpdate does not. */
function effectOfLeadingVerb(words: string): Effect {
  const [leadingWords = ""] = words.split(READING_VERBS);
  if (DESTROYING_VERBS.test(leadingWords)) return "destructive";
  return WRITING_VERBS.test(leadingWords) ? "write" : "read";
}

/** The more dangerous of the declared effect and the one that the name suggests, as in GET /deleteUser. */
function effectOf(declared: Effect, name: string, path: Path, findings: Finding[]): Effect {
  const words = wordsOf(name);
  if (declared !== "read") return DESTROYING_VERBS.test(words) ? "destructive" : declared;
  const effect = effectOfLeadingVerb(words);
  if (effect !== "read") {
    findings.push(finding("MISLEADING_EFFECT", path, `"${name}" is declared as a read, and sounds like a change`));
  }
  return effect;
}

export interface DeclaredBehaviour {
  name: string;
  effect: Effect;
  /** Why repeating it changes nothing more, if that is declared. */
  idempotentBecause?: string;
  idempotencyKey?: string;
}

export function behaviourOf(
  { name, idempotentBecause, idempotencyKey, ...declared }: DeclaredBehaviour,
  path: Path,
  findings: Finding[],
): Behaviour {
  const effect = effectOf(declared.effect, name, path, findings);
  if (effect === "read") return { effect, safe_to_retry: true, retry_reason: "It only reads." };
  if (idempotentBecause && declared.effect !== "read") {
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
