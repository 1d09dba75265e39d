import { randomUUID } from "node:crypto";
import type { ConnectionIdentities } from "../domain/agents/callers.ts";
import { issuedAmong } from "../domain/agents/stored_credentials.ts";
import { isObject } from "../platform/json.ts";
import { possibleSessionIdsIn, withoutProofs, withoutSecretShapes } from "../platform/redaction.ts";
import type { Store } from "../store/store.ts";
import { dispatch } from "../tools/dispatch.ts";
import type { HostAbilities } from "../tools/host_abilities.ts";
import type { ListedTool } from "../tools/listing.ts";
import type { Mask } from "../tools/masking.ts";
import { hasProof, takesProof } from "../tools/proofs.ts";
import type { Tool, ToolResult } from "../tools/tool.ts";
import { proofOfKnownSession } from "../workflows/agents/host_sessions.ts";
import type { ToolContext } from "./context.ts";
import { GROUPS } from "./groups.ts";
import { refuseProofsInNames } from "./proofs_in_names.ts";

const CONNECTION_ID_CHARS = 12;

export type Runner = (listed: ListedTool, args: unknown, host: HostAbilities) => Promise<ToolResult>;

/** Adds the proof of the host session that the call names, as a hook does in hosts whose calls name none. */
async function withSessionProof(
  listed: ListedTool,
  args: unknown,
  store: Store,
  host: HostAbilities,
): Promise<unknown> {
  const sent = args ?? {};
  if (!host.session || !takesProof(listed.name) || !isObject(sent) || hasProof(sent)) return args;
  // If the store cannot be read, the tool itself says so, in its own form of result.
  const client_session_id = await proofOfKnownSession(store, host.session).catch(() => undefined);
  return client_session_id ? { ...sent, client_session_id } : args;
}

async function maskFor({ group, annotations }: ListedTool, texts: string[], store: Store): Promise<Mask> {
  const possible = possibleSessionIdsIn(texts.join(" "));
  // If the store cannot say which are real, all are taken to be.
  const issued = possible.length === 0
    ? new Set<string>()
    : await store.read((tx) => issuedAmong(tx, possible)).catch(() => new Set(possible));
  // An adapter's request is pinned by its digest. What a tool only reads is masked when it is written, and said so then.
  const keepsTokens = group === "adapter" || annotations.readOnlyHint;
  return (text) => withoutProofs(keepsTokens ? text : withoutSecretShapes(text), issued);
}

function guardingNames(tool: Tool<ToolContext>): Tool<ToolContext> {
  if (tool.annotations.readOnlyHint) return tool;
  return {
    ...tool,
    async run(args, context) {
      await refuseProofsInNames(args, context.store);
      return await tool.run(args, context);
    },
  };
}

/** Runs tools for one connection. */
export function createRunner(workspace: Omit<ToolContext, "host" | "id" | "identities">): Runner {
  const tools = new Map(Object.values(GROUPS).flat().map((tool) => [tool.name, guardingNames(tool)]));
  const identities: ConnectionIdentities = new Map();
  const connection = { ...workspace, id: randomUUID().slice(-CONNECTION_ID_CHARS), identities };
  return async (listed, args, host) => {
    const tool = tools.get(listed.name) as Tool<ToolContext>;
    const proven = await withSessionProof(listed, args, workspace.store, host);
    return dispatch(
      tool,
      listed.inputSchema,
      proven,
      { ...connection, host },
      (texts) => maskFor(listed, texts, workspace.store),
    );
  };
}
