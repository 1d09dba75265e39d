// A name cannot be masked, since things are found by it. So one that holds a proof is refused before it is stored, where
// an export would give it to any reader.
import { issuedAmong } from "../domain/agents/stored_credentials.ts";
import { missionStreams } from "../domain/missions/journal.ts";
import { findOperation } from "../domain/operations/journal.ts";
import { isObject } from "../platform/json.ts";
import { possibleSessionIdsIn, withoutProofs } from "../platform/redaction.ts";
import { Refusal } from "../platform/refusal.ts";
import type { Store, Transaction } from "../store/store.ts";
import { loadStream } from "../store/streams.ts";

/** The fields in which an agent makes up a name. */
const MADE_UP = /^(id|mission_id|update_id|operation_ref|source|principal|operator|observer)$/;

interface Name {
  field: string;
  text: string;
}

function namesIn(value: unknown, field = ""): Name[] {
  if (typeof value === "string") return MADE_UP.test(field) ? [{ field, text: value }] : [];
  if (Array.isArray(value)) return value.flatMap((item) => namesIn(item, field));
  return isObject(value) ? Object.entries(value).flatMap(([key, child]) => namesIn(child, key)) : [];
}

/** Refusing such a name would hide the work, or have the operation run again under another. */
async function isInUse(tx: Transaction, { field, text }: Name): Promise<boolean> {
  if (field === "operation_ref") return await findOperation(tx, text) !== undefined;
  return field === "mission_id" && await loadStream(tx, missionStreams, text) !== undefined;
}

export async function refuseProofsInNames(args: unknown, store: Store): Promise<void> {
  const doubtful = namesIn(args).filter(({ text }) =>
    withoutProofs(text, new Set(possibleSessionIdsIn(text))) !== text
  );
  if (doubtful.length === 0) return;
  await store.read(async (tx) => {
    for (const name of doubtful) {
      const issued = await issuedAmong(tx, possibleSessionIdsIn(name.text));
      if (withoutProofs(name.text, issued) === name.text || await isInUse(tx, name)) continue;
      throw new Refusal("INVALID_ARGUMENTS", `${name.field} holds a proof, which anyone who read it could speak with`, {
        next_action: "Send the call again with a name that has no part of a session ID or a token. Nothing was stored.",
      });
    }
  });
}
