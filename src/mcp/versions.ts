export const LATEST_PROTOCOL_VERSION = "2025-11-25";

/** The only version that has JSON-RPC batches. */
export const BATCHING_VERSION = "2025-03-26";

/** Their schemas have no form for an error without an ID, so JSON-RPC's own `"id": null` holds. */
export const NULL_ID_VERSIONS: string[] = ["2024-11-05", BATCHING_VERSION, "2025-06-18"];

export const PROTOCOL_VERSIONS: string[] = [...NULL_ID_VERSIONS, LATEST_PROTOCOL_VERSION];
