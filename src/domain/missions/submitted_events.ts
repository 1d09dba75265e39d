import * as z from "zod";
import { boundedText, identifier, prose } from "../../platform/schemas.ts";
import { MAX_PROSE_CHARS, quantity } from "./definition.ts";
import { FACTS, OUTCOMES } from "./events.ts";

const time = z.number().min(0).optional();
const evidence = prose(MAX_PROSE_CHARS);
const common = { id: identifier, at: time };

const observe = z.strictObject({
  ...common,
  kind: z.literal("observe"),
  fact: z.enum(FACTS),
  value: z.union([identifier, z.number()], "must be a stage, accepted or needs-work, or a number for budget"),
  source: identifier,
  evidence,
  observed_at: time,
});

const begin = z.strictObject({ ...common, kind: z.literal("begin"), action: identifier.optional() });

const end = z.strictObject({
  ...common,
  kind: z.literal("end"),
  begin_id: identifier,
  outcome: z.enum(OUTCOMES).optional(),
  evidence: boundedText(MAX_PROSE_CHARS).optional(),
  duration_seconds: quantity.optional(),
});

const byKind = z.discriminatedUnion("kind", [observe, begin, end]);

export type SubmittedEvent = z.output<typeof byKind>;

/** Hosts mishandle unions, so the published schema is one flat object. The kind then decides which fields it needs. */
export const submittedEvent: z.ZodType<SubmittedEvent> = z.strictObject({
  ...observe.shape,
  ...begin.shape,
  ...end.shape,
})
  .partial()
  .extend({ id: identifier, kind: z.enum(["observe", "begin", "end"]) })
  .transform((event): unknown => event)
  .pipe(byKind);
