import type * as z from "zod";
import type { Registration } from "../../config/registration.ts";
import {
  findOperation,
  follow,
  type Intent,
  loadOperation,
  type Operation,
  reconciliationOf,
  reserve,
  type Sequel,
} from "../../domain/operations/journal.ts";
import { replay, ReservedRefusal, uncertain } from "../../domain/operations/replay.ts";
import type { JsonObject } from "../../platform/json.ts";
import { requirePrivateDirectory } from "../../platform/private_files.ts";
import { asRefusal, messageOf, type Refusal, Unanswered } from "../../platform/refusal.ts";
import type { Transaction } from "../../store/store.ts";
import { type Tool, toolsFor, WRITES_ONCE } from "../../tools/tool.ts";
import { actorOf } from "../../workflows/agents/connection.ts";
import { grant, type Grants, identityOf, type Needs } from "../../workflows/operations/registered_resources.ts";
import { withinBudget } from "../../workflows/operations/summarising.ts";
import { permitWork } from "../../workflows/recovery/permit_work.ts";
import type { ToolContext } from "../context.ts";
import {
  answered,
  type Call,
  callSchema,
  checkAddressee,
  failed,
  type Reconciliation,
  referenceIn,
  refused,
  type Result,
  resultSchema,
  succeeded,
} from "./envelope.ts";

export interface OperationDefinition<Request extends z.ZodObject = z.ZodObject, Field extends string = string> {
  name: string;
  description: string;
  request: Request;
  needs: Needs<Field>;
  /** Runs at most once per reference. Returns the payload; a thrown Refusal becomes a recorded product failure. */
  work(request: z.output<Request>, grants: Grants<Field>): JsonObject | Promise<JsonObject>;
}

async function outcomeOf(definition: OperationDefinition, request: JsonObject, grants: Grants): Promise<Sequel> {
  try {
    return { kind: "recorded", result: succeeded(await definition.work(request, grants)) };
  } catch (error) {
    if (error instanceof Unanswered) return { kind: "unanswered", cause: error.message };
    return { kind: "recorded", result: failed(asRefusal(error)) };
  }
}

async function replayed(tx: Transaction, ref: string, intent: Intent): Promise<Result | undefined> {
  const operation = await findOperation(tx, ref);
  return operation && replay(operation, intent, await tx.now());
}

/** Reserve and record are two commits on purpose: a crash between them leaves proof that the work may have run. */
async function runOnce(definition: OperationDefinition, call: Call, context: ToolContext): Promise<Result> {
  checkAddressee(call, context);
  const { store, setup } = context;
  const { operation_ref: ref, request } = call;
  // These tools are offered only under a registration.
  const registration = setup.registration as Registration;
  const intent = {
    tool: definition.name,
    request,
    identity: identityOf(definition.name, request, definition.needs, registration),
  };
  const earlier = await store.read((tx) => replayed(tx, ref, intent));
  if (earlier) return earlier;

  requirePrivateDirectory(setup.root);
  const grants = grant(request, definition.needs, registration);
  // Looked up again under the write lock: of several racing callers, one reserves and the rest replay.
  const reserved = await store.write(async (tx) => {
    const raced = await replayed(tx, ref, intent);
    if (raced) return raced;
    const actor = await actorOf(tx, call, context);
    await permitWork(tx, actor?.uuid, "operation", context);
    return await reserve(tx, ref, { ...intent, by: actor?.uuid });
  });
  if ("transport_status" in reserved) return reserved;

  let settled: Operation;
  try {
    const outcome = await outcomeOf(definition, request, grants);
    const sequel = outcome.kind === "recorded"
      ? { ...outcome, result: withinBudget(outcome.result, grants.stateDirectory) }
      : outcome;
    settled = await store.write(async (tx) => follow(tx, await loadOperation(tx, ref), sequel));
  } catch (error) {
    throw uncertain(reserved, `recording it failed (${messageOf(error)})`);
  }
  const { recorded, unanswered } = settled.state;
  if (!recorded) throw uncertain(settled, unanswered?.cause as string);
  return answered(ref, recorded.result, reconciliationOf(settled.state));
}

async function stateOf(ref: string | null, refusal: Refusal, { store }: ToolContext): Promise<Reconciliation> {
  if (refusal instanceof ReservedRefusal) return refusal.reconciliation;
  if (ref === null) return reconciliationOf(undefined);
  // A store that cannot be read cannot vouch that the reference is free.
  const unknown = { state: "UNKNOWN" };
  if (refusal.code.startsWith("STORE_")) return unknown;
  return await store.read((tx) => findOperation(tx, ref)).then(
    (found) => reconciliationOf(found?.state),
    () => unknown,
  );
}

/** Puts a piece of work behind the envelope, the registered inputs and the journal. */
export function defineOperation<Request extends z.ZodObject, Field extends string = never>(
  definition: OperationDefinition<Request, Field>,
): Tool<ToolContext> {
  return toolsFor<ToolContext>()({
    name: definition.name,
    description: definition.description,
    // Even a query writes its reservation and its result.
    annotations: { ...WRITES_ONCE, openWorldHint: definition.needs.socket ?? false },
    input: callSchema.extend({ request: definition.request as z.ZodObject }),
    output: resultSchema,
    run: (call, context) => runOnce(definition as OperationDefinition, call, context),
    async refuse(refusal, args, context) {
      const ref = referenceIn(args);
      return refused(ref, refusal, await stateOf(ref, refusal, context));
    },
  });
}
