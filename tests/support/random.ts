/** Seeded, so that a failure can be run again. PACKR_SEED tries another sequence. */
export const SEED = Number(Deno.env.get("PACKR_SEED") ?? 20261225);
