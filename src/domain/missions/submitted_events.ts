import * as z from "zod";
import { boundedText, identifier, prose } from "../../platform/schemas.ts";
import { quantity } from "./definition.ts";
import { FACTS, OUTCOMES } from "./events.ts";
import { MAX_PROSE_CHARS } from "./limits.ts";

const time = z.number().min(0).optional();
const common = {
  id: identifier.describe("Unique in the mission"),
  at: time.describe("Unix seconds; leave out, unless importing history"),
};

const observe = z.strictObject({
  ...common,
  kind: z.literal("observe"),
  fact: z.enum(FACTS).describe("observe: what was seen"),
  value: z.union([identifier, z.number()], "must be a stage, accepted or needs-work, or a number for budget")
    .describe("observe: a stage; accepted or needs-work; or a total budget"),
  source: identifier.describe("observe: the label that speaks for the fact"),
  evidence: prose(MAX_PROSE_CHARS),
  observed_at: time.describe("observe: when, if earlier"),
});

const begin = z.strictObject({
  ...common,
  kind: z.literal("begin"),
  action: identifier.optional().describe("begin: if not the recommended one"),
});

const end = z.strictObject({
  ...common,
  kind: z.literal("end"),
  begin_id: identifier.describe("end: the open begin's id"),
  outcome: z.enum(OUTCOMES).optional().describe("end: how it went"),
  evidence: boundedText(MAX_PROSE_CHARS).optional().describe("What was really seen; observe needs it"),
  duration_seconds: quantity.optional().describe("end: time worked, if not begin to end"),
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
  .extend({ id: common.id, kind: z.enum(["observe", "begin", "end"]).describe("begin before acting, end after") })
  .transform((event): unknown => event)
  .pipe(byKind);
