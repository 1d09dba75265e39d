import type * as z from "zod";
import { problemsOf } from "../platform/schemas.ts";
import type { JsonSchema } from "./listing.ts";
import { withPastedProofsMasked } from "./masking.ts";
import { mended } from "./mending.ts";
import { tolerate } from "./tolerance.ts";

/** One mending can uncover the next: a lone object becomes a list, and then a field of it is refused. */
const MAX_MENDINGS = 4;

/** A call's arguments as they were meant, and what validation makes of those. */
export function meantArguments(
  input: z.ZodType,
  inputSchema: JsonSchema,
  sent: unknown,
): { args: unknown; parsed: z.ZodSafeParseResult<unknown> } {
  let args = tolerate(sent ?? {}, inputSchema);
  for (let mendings = 0;; mendings++) {
    const parsed = input.safeParse(withPastedProofsMasked(args));
    if (parsed.success || mendings === MAX_MENDINGS) return { args, parsed };
    const better = tolerate(mended(args, inputSchema, problemsOf(parsed.error)), inputSchema);
    if (JSON.stringify(better) === JSON.stringify(args)) return { args, parsed };
    args = better;
  }
}
