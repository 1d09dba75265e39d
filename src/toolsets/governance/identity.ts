import * as z from "zod";
import { carry, SOURCES } from "../../domain/agents/callers.ts";
import { tokenFor } from "../../domain/agents/tokens.ts";
import { isoTime } from "../../platform/clock.ts";
import { identifier } from "../../platform/schemas.ts";
import { fitting } from "../../tools/paging.ts";
import { READS } from "../../tools/tool.ts";
import { loadAgent } from "../../workflows/agents/agent_stream.ts";
import { onboard as arrive } from "../../workflows/agents/onboard.ts";
import { findUnfinished } from "../../workflows/attention/unfinished_work.ts";
import { standingOf } from "../../workflows/verdicts/standing.ts";
import { APPENDS, governanceTool, part } from "./define_tool.ts";
import { standingShape } from "./verdicts.ts";

const assurance = z.enum(["strong", "weak"]);

const WEAK =
  "You were recognised by name alone, so you may work but not review. Call onboard with your earlier continuity_token or client_session_id, or with force_new if you are another agent of the same name.";
const STRONG =
  "Pass client_session_id (or continuity_token) in every later call. Check in with process_agent_update after each unit of work.";

const onboard = governanceTool({
  name: "onboard",
  description:
    "Call first. Registers you by name and model_type, or resumes you by continuity_token or client_session_id; pass one of those in later calls. A subagent gives its parent's uuid as parent_agent_id.",
  annotations: APPENDS,
  input: {
    name: identifier.optional(),
    model_type: identifier.optional(),
    force_new: z.boolean().optional(),
    parent_agent_id: identifier.optional(),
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
    const { arrival, unfinished, now } = await store.write(async (tx) => ({
      arrival: await arrive(tx, { ...introduction, ...proof }, identities),
      unfinished: await findUnfinished(tx),
      now: await tx.now(),
    }));
    carry(identities, arrival);
    const { agent, session, source } = arrival;
    const standing = standingOf(agent, setup);
    const unfinished_work = fitting(
      unfinished.filter(({ owner }) => owner === agent.id)
        .map(({ kind, id, since, next_action }) => ({ kind, id, since: isoTime(since), next_action })),
    );
    const steps = [
      agent.state.halt && standing.next_action,
      unfinished_work.length > 0 && "Settle your unfinished_work first.",
      session.assurance === "weak" ? WEAK : STRONG,
    ];
    return {
      ...standing,
      uuid: agent.id,
      name: agent.state.name,
      parent_agent_id: agent.state.ancestors[0],
      client_session_id: session.id,
      continuity_token: tokenFor(session, now),
      continuity_token_supported: true,
      session_resolution_source: source,
      identity_assurance: session.assurance,
      is_new: source === "new",
      unfinished_work,
      next_action: steps.filter(Boolean).join("\n"),
    };
  },
});

const identity = governanceTool({
  name: "identity",
  description: "Who this server takes you to be, and how it knows.",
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
      const agent = caller && await loadAgent(tx, caller.session.agent_id);
      const unknown = call.context.identities.size > 1 ? "ambiguous" as const : "unbound" as const;
      const advice = { ambiguous: "Pass your client_session_id: this connection is shared.", unbound: "Call onboard." };
      return {
        uuid: agent?.id ?? null,
        identity_status: agent ? "bound" as const : unknown,
        bound_identity: agent ? { uuid: agent.id, name: agent.state.name, model_type: agent.state.model_type } : null,
        session_resolution_source: caller?.source ?? null,
        identity_assurance: caller?.session.assurance ?? null,
        continuity_token_supported: true,
        next_action: !caller ? advice[unknown] : caller.session.assurance === "weak" ? WEAK : undefined,
      };
    }),
});

export const identityTools = [onboard, identity];
