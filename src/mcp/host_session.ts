import { isObject, storableText } from "../platform/json.ts";
import type { HostAbilities } from "../tools/host_abilities.ts";

/** Codex names its session and thread in each call's `_meta`. A thread that is not the session itself is a subagent. */
export function hostSessionIn(meta: unknown): HostAbilities["session"] {
  if (!isObject(meta)) return undefined;
  const { sessionId, threadId } = meta;
  if (typeof sessionId !== "string" || typeof threadId !== "string") return undefined;
  const subagent = threadId === sessionId ? undefined : storableText(threadId);
  return { host: "codex", session: storableText(sessionId), subagent };
}
