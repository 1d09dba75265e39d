export const MAX_SUMMARY_CHARS = 3000;
export const MAX_DETAILS_CHARS = 10_000;
export const MAX_QUERY_CHARS = 2000;
export const MAX_TAG_CHARS = 64;
export const MAX_TAGS = 20;
