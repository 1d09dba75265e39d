import generated from "../../catalogs/tools.json" with { type: "json" };
import type { ListedTool } from "./listing.ts";

/** Written from the tool declarations by `deno task generate`; a test fails when it is out of date. */
export const LISTED_TOOLS: readonly ListedTool[] = generated as unknown as ListedTool[];
