export const MAX_STAGES = 100;
export const MAX_PROSE_CHARS = 4000;
export const MAX_MISSION_BYTES = 40_000;

/** Far above any real duration, weight or budget, and low enough that their products stay finite. */
export const MAX_QUANTITY = 1e12;

export const MAX_TITLE_CHARS = 300;
export const MAX_DEPENDENCIES = 100;
/** Far above a real path, and low enough for PostgreSQL to index it. */
export const MAX_PROJECT_CHARS = 600;

/** The lower, the sooner. */
export const PRIORITIES = { first: 0, usual: 2, last: 4 } as const;
