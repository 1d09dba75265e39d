export const LATEST_PROTOCOL_VERSION = "2025-11-25";

/** The only version that has JSON-RPC batches. */
export const BATCHING_VERSION = "2025-03-26";

export const PROTOCOL_VERSIONS: string[] = ["2024-11-05", BATCHING_VERSION, "2025-06-18", LATEST_PROTOCOL_VERSION];

/** Short, because hosts prefix it to tool names under a length cap, and with no underscore, which some split at. */
export const SERVER_NAME = "packr";
