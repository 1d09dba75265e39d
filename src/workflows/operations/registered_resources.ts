import { digestOfJson } from "../../platform/digest.ts";
import type { JsonObject } from "../../platform/json.ts";
import { Refusal } from "../../platform/refusal.ts";
import { readInput } from "../../config/inputs.ts";
import type { RegisteredInput, Registration } from "../../config/registration.ts";
import { stateDirectoryOf } from "../../config/state_directory.ts";

/** The parts of the registration that an operation may use. They are part of its identity. */
export interface Needs<Field extends string = string> {
  /** The format that each request field's input must have. */
  inputs?: Record<Field, RegisteredInput["format"]>;
  socket?: true;
  sourceScope?: true;
}

/** What an operation is given to work with, as its `Needs` ask. */
export interface Resources<Field extends string = string> {
  inputs: Record<Field, Uint8Array>;
  /** Empty unless needed, as is the source scope. */
  socket: string;
  sourceScope: string[];
  stateDirectory: string;
}

function findInput({ inputs }: Registration, id: unknown): RegisteredInput | undefined {
  return Object.hasOwn(inputs, String(id)) ? inputs[String(id)] : undefined;
}

/** The catalog is left out, so that a reference replays after an upgrade. */
export function operationIdentity(tool: string, request: JsonObject, needs: Needs, registration: Registration): string {
  const inputFields = Object.keys(needs.inputs ?? {}).sort();
  return digestOfJson({
    tool,
    request,
    inputs: inputFields.map((field) => findInput(registration, request[field])?.sha256 ?? null),
    socket: needs.socket && registration.control_plane_socket,
    source_scope: needs.sourceScope && [...new Set(registration.approved_gape_repositories)].sort(),
  });
}

function inputFor(registration: Registration, id: unknown, format: RegisteredInput["format"]): Uint8Array {
  const input = findInput(registration, id);
  if (!input) throw new Refusal("INPUT_NOT_REGISTERED", `No input is registered as "${id}"`);
  if (input.format !== format) {
    throw new Refusal("INPUT_FORMAT_MISMATCH", `"${id}" is a ${input.format}, not a ${format}`);
  }
  return readInput(registration.workspace_root, input);
}

export function loadResources(request: JsonObject, needs: Needs, registration: Registration): Resources {
  const socket = needs.socket ? registration.control_plane_socket : "";
  if (socket === null) {
    throw new Refusal("CONTROL_PLANE_NOT_CONFIGURED", "This registration names no control-plane socket");
  }
  const inputs: Resources["inputs"] = {};
  for (const [field, format] of Object.entries(needs.inputs ?? {})) {
    inputs[field] = inputFor(registration, request[field], format);
  }
  return {
    inputs,
    socket,
    sourceScope: needs.sourceScope ? registration.approved_gape_repositories : [],
    stateDirectory: stateDirectoryOf(registration.workspace_root),
  };
}
