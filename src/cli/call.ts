import { Buffer } from "node:buffer";
import * as z from "zod";
import { createToolbox, openVerified } from "../app/toolbox.ts";
import type { JsonObject } from "../platform/json.ts";
import { MAX_LINE_BYTES } from "../platform/lines.ts";
import type { ErrorBody } from "../platform/refusal.ts";
import { parseDocument } from "../setup/documents.ts";
import { defineCommand } from "./command.ts";
import { LOCATION_OPTIONS, locationOf } from "./location.ts";
import { printJson, warnOfRefusal } from "./output.ts";
import { readStdin } from "./stdin.ts";

async function readArguments(operand: string): Promise<JsonObject> {
  const bytes = operand === "-" ? await readStdin(MAX_LINE_BYTES) : Buffer.from(operand);
  return parseDocument("arguments", bytes, z.record(z.string(), z.unknown()), "INVALID_ARGUMENTS");
}

export const command = defineCommand({
  operands: ["TOOL", "[JSON|-]"],
  options: { ...LOCATION_OPTIONS, json: { help: "Accepted for symmetry: the result is always JSON" } },
  details: "The arguments are a JSON object, or - to read one from standard input.",
  example: `snapshot '{"mission_id": "report-november"}' --workspace /srv/project`,
  async run(values, [name, operand = "{}"]) {
    const workspace = openVerified(locationOf(values));
    const toolbox = createToolbox(workspace);
    const { isError, body } = await toolbox.call(toolbox.find(name as string), await readArguments(operand));
    await workspace.store.close();
    printJson(body);
    if (isError) warnOfRefusal(body.error as ErrorBody);
    return isError ? 1 : 0;
  },
});
