import * as z from "zod";
import { type Caller, remember, SOURCES } from "../../domain/agents/callers.ts";
import { tokenFor } from "../../domain/agents/tokens.ts";
import { isoTime } from "../../platform/clock.ts";
import { identifier } from "../../platform/schemas.ts";
import { fitting } from "../../tools/paging.ts";
import { READS } from "../../tools/tool.ts";
import { loadAgent } from "../../workflows/agents/agent_stream.ts";
import { onboard } from "../../workflows/agents/onboard.ts";
import { eachUnfinishedWork } from "../../workflows/attention/unfinished_work.ts";
import { standingOf } from "../../workflows/verdicts/standing.ts";
import { APPENDS, governanceTool, part } from "./define_tool.ts";
import { standingShape } from "./verdicts.ts";

const assurance = z.enum(["strong", "weak"]);

const WEAK_IDENTITY_ADVICE =
  "You were recognised by name alone, so you may work but not review. Call onboard with your earlier continuity_token or client_session_id, or with force_new if you are another agent of the same name.";
const STRONG_IDENTITY_ADVICE =
  "Pass client_session_id (or continuity_token) in every later call. Check in with process_agent_update after each unit of work.";

const HOST_SESSION_ADVICE = "Your host session is your identity, so pass no ID in later calls.";

function identityAdvice({ source, credential }: Caller): string {
  if (source === "host_session") return HOST_SESSION_ADVICE;
  return credential.assurance === "weak" ? WEAK_IDENTITY_ADVICE : STRONG_IDENTITY_ADVICE;
}

const onboardTool = governanceTool({
  name: "onboard",
  description:
    "Registers or resumes you, unless a hook has. Pass its client_session_id or continuity_token in later calls.",
  annotations: APPENDS,
  input: {
    name: identifier.optional().describe("What to call you"),
    model_type: identifier.optional().describe("Your model"),
    force_new: z.boolean().optional().describe("A new agent, even if the name is known"),
    parent_agent_id: identifier.optional().describe("A subagent's parent's uuid"),
  },
  output: {
    ...standingShape,
    uuid: z.string(),
    name: z.string(),
    parent_agent_id: z.string().optional(),
    client_session_id: z.string(),
    continuity_token: z.string(),
    continuity_token_supported: z.boolean(),
    session_resolution_source: z.enum(SOURCES),
    identity_assurance: assurance,
    is_new: z.boolean(),
    unfinished_work: z.array(part),
  },
  async run(introduction, { context: { store, setup, identities }, proof }) {
    const { arrival, unfinished, now } = await store.write(async (tx) => {
      const arrival = await onboard(tx, { ...introduction, ...proof }, identities);
      const unfinished = await Array.fromAsync(eachUnfinishedWork(tx, arrival.agent.id));
      return { arrival, unfinished, now: await tx.now() };
    });
    remember(identities, arrival);
    const { agent, credential, source } = arrival;
    const standing = standingOf(agent, setup);
    const unfinished_work = fitting(
      unfinished.map(({ kind, id, since, next_action }) => ({ kind, id, since: isoTime(since), next_action })),
    );
    const steps = [
      agent.state.halt && standing.next_action,
      unfinished_work.length > 0 && "Settle your unfinished_work first.",
      identityAdvice(arrival),
    ];
    return {
      ...standing,
      uuid: agent.id,
      name: agent.state.name,
      parent_agent_id: agent.state.ancestors[0],
      client_session_id: credential.id,
      continuity_token: tokenFor(credential, now),
      continuity_token_supported: true,
      session_resolution_source: source,
      identity_assurance: credential.assurance,
      is_new: source === "new",
      unfinished_work,
      next_action: steps.filter(Boolean).join("\n"),
    };
  },
});

const identity = governanceTool({
  name: "identity",
  description: "Who you are here, and why.",
  annotations: READS,
  input: {},
  output: {
    uuid: z.string().nullable(),
    identity_status: z.enum(["bound", "unbound", "ambiguous"]),
    bound_identity: part.nullable(),
    session_resolution_source: z.enum(SOURCES).nullable(),
    identity_assurance: assurance.nullable(),
    continuity_token_supported: z.boolean(),
    next_action: z.string().optional(),
  },
  run: (_, call) =>
    call.anyone("read", async (tx, caller) => {
      const supported = { continuity_token_supported: true };
      if (!caller) {
        const isShared = call.context.identities.size > 1;
        return {
          ...supported,
          uuid: null,
          identity_status: isShared ? "ambiguous" as const : "unbound" as const,
          bound_identity: null,
          session_resolution_source: null,
          identity_assurance: null,
          next_action: isShared ? "Pass your client_session_id: this connection is shared." : "Call onboard.",
        };
      }
      const { agent_id: uuid, assurance } = caller.credential;
      const { name, model_type } = (await loadAgent(tx, uuid)).state;
      return {
        ...supported,
        uuid,
        identity_status: "bound" as const,
        bound_identity: { uuid, name, model_type },
        session_resolution_source: caller.source,
        identity_assurance: assurance,
        next_action: assurance === "weak" ? WEAK_IDENTITY_ADVICE : undefined,
      };
    }),
});

export const identityTools = [onboardTool, identity];
