import type * as z from "zod";
import { type Tool, toolsFor, WRITES_ONCE } from "../../tools/tool.ts";
import { reconciliationAfter, type Runnable, runOnce } from "../../workflows/operations/run_once.ts";
import type { ToolContext } from "../context.ts";
import { answered, callSchemaWith, checkAddressee, referenceIn, refused, resultSchema } from "./envelope.ts";

export interface OperationDefinition<Request extends z.ZodObject, Field extends string>
  extends Runnable<z.output<Request>, Field> {
  description: string;
  request: Request;
}

/** Makes a tool of a piece of work: it takes the envelope, and runs at most once per reference. */
export function defineOperation<Request extends z.ZodObject, Field extends string = never>(
  definition: OperationDefinition<Request, Field>,
): Tool<ToolContext> {
  return toolsFor<ToolContext>()({
    name: definition.name,
    description: definition.description,
    // Even a query writes its reservation and its result.
    annotations: { ...WRITES_ONCE, openWorldHint: definition.needs.socket ?? false },
    input: callSchemaWith(definition.request),
    output: resultSchema,
    async run(call, context) {
      checkAddressee(call, context);
      const { operation_ref: ref, request, client_session_id } = call;
      const operationCall = { ref, request, proof: { client_session_id } };
      return answered(ref, await runOnce(context.store, definition as Runnable, operationCall, context));
    },
    async refuse(refusal, args, { store }) {
      const ref = referenceIn(args);
      return refused(ref, refusal, await reconciliationAfter(store, ref, refusal));
    },
  });
}
