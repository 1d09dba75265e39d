// Credentials and aliases are not derived from events, so only their form and their owners can be checked.
import { eachRow } from "../store/rows.ts";
import type { Transaction } from "../store/store.ts";
import { agentStreams } from "../workflows/agents/agent_stream.ts";

const SESSION_ID = /^session-[0-9a-f]{32}$/;
const HEX_32_BYTES = /^[0-9a-f]{64}$/;

async function* ownerless(tx: Transaction, table: "sessions" | "aliases"): AsyncGenerator<string> {
  const agents = await tx.db.selectFrom("streams").select("id").where("kind", "=", agentStreams.name).execute();
  const agentIds = new Set(agents.map(({ id }) => id));
  for await (const { agent_id } of eachRow(tx, table)) {
    if (!agentIds.has(agent_id)) yield `a row belongs to agent ${JSON.stringify(agent_id)}, which has no events`;
  }
}

/** A problem names the agent, and never its credential. */
export async function* credentialProblems(tx: Transaction): AsyncGenerator<string> {
  yield* ownerless(tx, "sessions");
  for await (const { id, agent_id, assurance, token_key } of eachRow(tx, "sessions")) {
    const isWellFormed = SESSION_ID.test(id) && HEX_32_BYTES.test(token_key) && ["strong", "weak"].includes(assurance);
    if (!isWellFormed) yield `a credential of agent ${JSON.stringify(agent_id)} is malformed`;
  }
}

export async function* aliasProblems(tx: Transaction): AsyncGenerator<string> {
  yield* ownerless(tx, "aliases");
  for await (const { key, agent_id } of eachRow(tx, "aliases")) {
    if (!HEX_32_BYTES.test(key)) yield `an alias of agent ${JSON.stringify(agent_id)} is malformed`;
  }
}
