import type * as z from "zod";
import { problemsOf } from "../platform/schemas.ts";
import type { JsonSchema } from "./listing.ts";
import { type Mask, withTextsMasked } from "./masking.ts";
import { mended } from "./mending.ts";
import { tolerate } from "./tolerance.ts";

/** One mending can uncover the next: a lone object becomes a list, and then a field of it is refused. */
const MAX_MENDINGS = 4;

interface MeantArguments {
  args: unknown;
  parsed: z.ZodSafeParseResult<unknown>;
  /** The fields in which something was hidden. */
  masked: Set<string>;
}

/** A call's arguments as they were meant, and what validation makes of those. */
export function meantArguments(
  input: z.ZodType,
  inputSchema: JsonSchema,
  sent: unknown,
  mask: Mask = (text) => text,
): MeantArguments {
  const masked = new Set<string>();
  let args = tolerate(sent ?? {}, inputSchema);
  for (let mendings = 0;; mendings++) {
    const parsed = input.safeParse(withTextsMasked(args, mask, masked));
    if (parsed.success || mendings === MAX_MENDINGS) return { args, parsed, masked };
    const better = tolerate(mended(args, inputSchema, problemsOf(parsed.error)), inputSchema);
    if (JSON.stringify(better) === JSON.stringify(args)) return { args, parsed, masked };
    args = better;
  }
}

/** What is a secret may depend on the store, so the texts are gathered first. Few calls hold one, and are read again. */
export async function maskedArguments(
  input: z.ZodType,
  inputSchema: JsonSchema,
  sent: unknown,
  maskFor: (texts: string[]) => Promise<Mask>,
): Promise<MeantArguments> {
  const texts: string[] = [];
  const plain = meantArguments(input, inputSchema, sent, (text) => {
    texts.push(text);
    return text;
  });
  const mask = await maskFor(texts);
  return texts.every((text) => mask(text) === text) ? plain : meantArguments(input, inputSchema, sent, mask);
}
