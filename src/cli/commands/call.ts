import { Buffer } from "node:buffer";
import * as z from "zod";
import { CALL_VERSION } from "../../toolsets/adapter/envelope.ts";
import { openVerified } from "../../install/verified_workspace.ts";
import { createToolbox } from "../../toolsets/toolbox.ts";
import type { JsonObject } from "../../platform/json.ts";
import { MAX_LINE_BYTES } from "../../platform/lines.ts";
import type { ErrorBody } from "../../platform/refusal.ts";
import { parseDocument } from "../../config/documents.ts";
import type { Registration } from "../../config/registration.ts";
import { loadSetup } from "../../config/setup.ts";
import { LISTED_TOOLS } from "../../tools/listed_tools.ts";
import { defineCommand, readStdin } from "../command.ts";
import { findLocation, LOCATION_OPTIONS } from "../location.ts";
import { printJson, warn, warnOfRefusal } from "../output.ts";

function readArguments(operand: string): JsonObject {
  const bytes = operand === "-" ? readStdin(MAX_LINE_BYTES) : Buffer.from(operand);
  return parseDocument("arguments", bytes, z.record(z.string(), z.unknown()), "INVALID_ARGUMENTS");
}

/** Completes an adapter call. The person may have given the whole envelope, or only its request. */
function withEnvelope(args: JsonObject, reference: string | undefined, registration: Registration): JsonObject {
  const given = "request" in args ? args : { request: args };
  const envelope: JsonObject = {
    schema_version: CALL_VERSION,
    expected_release_catalog_digest: registration.expected_release_catalog_digest,
    workspace_id: registration.workspace_id,
    ...given,
  };
  if (reference) envelope.operation_ref = reference;
  return envelope;
}

export const command = defineCommand({
  operands: ["TOOL", "[JSON|-]"],
  operandChoices: { TOOL: LISTED_TOOLS.map(({ name }) => name) },
  options: {
    ...LOCATION_OPTIONS,
    "operation-ref": {
      value: "REF",
      help: "For a vibepackr tool: the operation's reference. JSON is then its request",
    },
    describe: { help: "Print the tool's description and arguments, and call nothing" },
    json: { help: "Accepted for symmetry: the result is always JSON" },
  },
  details: "The arguments are a JSON object, or - to read one from standard input.",
  example: `snapshot '{"mission_id": "report-november"}' --workspace /srv/project`,
  async run(values, [name, operand = "{}"]) {
    const workspace = openVerified(await loadSetup(findLocation(values)));
    const toolbox = createToolbox(workspace);
    const tool = toolbox.find(name as string);
    if (values.describe) {
      return printJson({ name: tool.name, description: tool.description, inputSchema: tool.inputSchema });
    }
    const args = readArguments(operand);
    const { registration } = workspace.setup;
    const needsEnvelope = tool.group === "adapter" && registration !== undefined;
    const sent = needsEnvelope ? withEnvelope(args, values["operation-ref"], registration) : args;
    const { isError, body } = await toolbox.call(tool, sent);
    await workspace.store.close();
    printJson(body);
    if (!isError) return 0;
    warnOfRefusal(body.error as ErrorBody);
    if (needsEnvelope && !sent.operation_ref) warn("Name the operation with --operation-ref REF.");
    return 1;
  },
});
