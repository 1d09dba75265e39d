export const LATEST_PROTOCOL_VERSION = "2025-11-25";

/** The only version that has JSON-RPC batches. */
export const BATCHING_VERSION = "2025-03-26";

export const PROTOCOL_VERSIONS: string[] = ["2024-11-05", BATCHING_VERSION, "2025-06-18", LATEST_PROTOCOL_VERSION];
