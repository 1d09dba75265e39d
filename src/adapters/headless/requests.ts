import * as z from "zod";
import { identifier } from "../../platform/schemas.ts";

/** The control plane's methods and their parameters, as both ends check them. */
export const REQUESTS = {
  health: z.strictObject({}),
  status: z.strictObject({}),
  work_list: z.strictObject({
    limit: z.int().min(1).max(100).describe("Page size"),
    cursor: identifier.optional().describe("A next_cursor"),
  }),
  work_show: z.strictObject({ work_reference: identifier.describe("From work_list") }),
};

export type Method = keyof typeof REQUESTS;

export const EXCHANGE_TIMEOUT_MS = 10_000;
