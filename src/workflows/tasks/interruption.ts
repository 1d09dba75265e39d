import type { MissionStream } from "../../domain/missions/journal.ts";
import type { Agent } from "../agents/agent_stream.ts";
import { isClaimHeld } from "./claim_locks.ts";

/** Where nothing better is known, a holder that has been silent for this long is taken to have stopped. */
const SILENCE_MINUTES = 30;

/** Why nobody seems to be at work on an open attempt. Undefined if somebody is, or may be. */
export function interruptionOf(
  { id, state }: MissionStream,
  holder: Agent | undefined,
  now: number,
  root: string,
): string | undefined {
  const { open_begin, notes } = state;
  if (!open_begin) return undefined;
  const lastSign = Math.max(open_begin.recorded_at, notes?.at(-1)?.at ?? 0);
  if (holder && holder.state.presence !== "active") return "its session ended";
  const isHeld = isClaimHeld({ root, mission_id: id, begin_id: open_begin.id });
  if (isHeld !== undefined) return isHeld ? undefined : "its host has gone";
  const isSilent = now - Math.max(lastSign, holder?.state.last_seen_at ?? 0) > SILENCE_MINUTES * 60;
  return isSilent ? `it has been silent for over ${SILENCE_MINUTES} minutes` : undefined;
}
