import * as z from "zod";
import { type Proof, proofShape } from "../../platform/schemas.ts";
import { clip } from "../../platform/text.ts";
import { type Policy, policyOf } from "../../config/policy.ts";
import type { Transaction } from "../../store/store.ts";
import { type Annotations, READS, type Tool } from "../../tools/tool.ts";
import { type Agent, loadAgent } from "../../workflows/agents/agent_stream.ts";
import type { ToolContext } from "../context.ts";
import { type Caller, identityRequired, resolveCaller } from "../../domain/agents/callers.ts";
import { tokenFor } from "../../domain/agents/tokens.ts";

const MAX_IGNORED_NAMED = 10;

/** Each call adds to the record. */
export const APPENDS: Annotations = { ...READS, readOnlyHint: false, idempotentHint: false };

/** One call of a governance tool. Its transactions resolve the caller first, so a bad proof changes nothing. */
export class Call {
  renewedToken: string | undefined;

  constructor(readonly context: ToolContext, readonly proof: Proof) {}

  get policy(): Policy {
    return policyOf(this.context.setup.settings.policy);
  }

  /** For work that an anonymous caller may do too. */
  anyone<Result>(mode: "read" | "write", work: (tx: Transaction, caller?: Caller) => Promise<Result>): Promise<Result> {
    return this.context.store[mode](async (tx) => {
      const caller = await resolveCaller(tx, this.proof, this.context.identities);
      if (caller?.source === "continuity_token") this.renewedToken = tokenFor(caller.credential, await tx.now());
      return work(tx, caller);
    });
  }

  /** Refuses an anonymous caller. */
  identified<Result>(
    mode: "read" | "write",
    work: (tx: Transaction, caller: Caller) => Promise<Result>,
  ): Promise<Result> {
    return this.anyone(mode, (tx, caller) => {
      if (!caller) throw identityRequired(this.context.identities);
      return work(tx, caller);
    });
  }

  /** Refuses an anonymous caller, and loads the agent of any other. */
  asAgent<Result>(mode: "read" | "write", work: (tx: Transaction, agent: Agent) => Promise<Result>): Promise<Result> {
    return this.identified(mode, async (tx, { credential }) => work(tx, await loadAgent(tx, credential.agent_id)));
  }
}

/** Adds what every governance tool shares: the proofs, `success`, and tolerance of unknown arguments. */
export function governanceTool<Input extends z.ZodRawShape, Output extends z.ZodRawShape>(definition: {
  name: string;
  description: string;
  annotations: Annotations;
  input: Input;
  output: Output;
  run(args: z.output<z.ZodObject<Input>>, call: Call): Promise<z.output<z.ZodObject<Output>>>;
}): Tool<ToolContext> {
  return {
    ...definition,
    // Not strict: clients written for other governance servers send more than these tools need.
    input: z.looseObject({ ...definition.input, ...proofShape }),
    output: z.object({
      success: z.literal(true),
      continuity_token: z.string().optional(),
      ignored_arguments: z.array(z.string()).optional(),
      ...definition.output,
    }),
    async run(sent, context) {
      const { client_session_id, continuity_token, ...rest } = sent as Proof;
      const { known = [], unknown } = Object.groupBy(
        Object.entries(rest),
        ([key]) => Object.hasOwn(definition.input, key) ? "known" : "unknown",
      );
      // Named in the result, so that a misspelt argument does not pass unseen.
      const ignored_arguments = unknown?.slice(0, MAX_IGNORED_NAMED).map(([key]) => clip(key, 40));
      const call = new Call(context, { client_session_id, continuity_token });
      const result = await definition.run(Object.fromEntries(known) as z.output<z.ZodObject<Input>>, call);
      return { success: true, continuity_token: call.renewedToken, ignored_arguments, ...result };
    },
  };
}

/** A nested object in a result. Its fields are left out of the schema, to keep the tool list small. */
export const part: z.ZodType<object> = z.looseObject({});
