/** Seeded, so that a failure can be run again. PACKR_SEED tries another sequence. */
export const SEED = Number(Deno.env.get("PACKR_SEED") ?? 20261225);

/** How many times its short size a soak test runs at. */
export const SCALE = Number(Deno.env.get("PACKR_SOAK_SCALE") ?? 1);
