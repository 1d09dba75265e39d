import { jsonPointer } from "../../../platform/json.ts";
import { clip } from "../../../platform/text.ts";

/** Each finding's usual severity and its fix. An error makes the request invalid. */
const FINDING_KINDS = {
  INLINE_SECRET: ["error", "Remove the secret, rotate it, and name it by a reference such as env:NAME."],
  SECRET_IN_EXAMPLE: ["warning", "Remove the example, and rotate the secret if it is real."],
  MALFORMED: ["error", "Correct this value, or leave its operation out of allow."],
  NO_OPERATIONS: ["error", "Describe at least one operation, and allow it."],
  UNKNOWN_ALLOWED_OPERATION: ["error", "Use an operation ID that discover lists."],
  REMOTE_REF: ["error", "Put the file under the description's folder, and import it again. Nothing is ever fetched."],
  BROKEN_REF: ["error", "Point the $ref at something in this document that is not only another $ref."],
  SCHEMA_TOO_COMPLEX: ["error", "Simplify the operation's input, or leave the operation out of allow."],
  UNKNOWN_AUTH_SCHEME: ["error", "Declare the scheme among the description's security schemes."],
  UNUSED_BAD_REF: [
    "warning",
    "Correct the $ref. No tool's input needs it, but it blocks an operation that reaches it.",
  ],
  MISSING_OPERATION_ID: ["warning", "Give the operation an ID, so that its name survives a change of path."],
  DUPLICATE_OPERATION_ID: ["warning", "Give each operation an ID of its own."],
  UNDECLARED_PARAMETER: ["warning", "Declare the parameter. It is taken to be a required string."],
  CONSTRAINT_DROPPED: ["warning", "Correct the keyword. The prepared tool does not enforce it."],
  MISSING_CREDENTIAL: ["warning", "Add the scheme to credentials, with a reference such as env:NAME."],
  UNDECLARED_EFFECT: ["warning", "Declare whether it only reads. Until then it counts as destructive."],
  MISLEADING_EFFECT: ["warning", "Check what it does. It is classed by its name, the more careful reading."],
  MISSING_DESCRIPTION: ["warning", "Describe the operation: an agent chooses tools by their descriptions."],
  IGNORED_OPERATION: ["warning", "Declare the description as OpenAPI 3.2."],
  SECRET_AS_ARGUMENT: ["warning", "List the scheme in the operation's security, so that no agent handles the secret."],
  UNPORTABLE_ARGUMENT_NAME: ["warning", "Use at most 64 letters, digits and _.- in a name: some hosts refuse others."],
  INSECURE_SERVER: ["warning", "Serve the API over https."],
} as const;

export type Path = readonly PropertyKey[];

export interface Finding {
  code: keyof typeof FINDING_KINDS;
  severity: "error" | "warning";
  pointer: string;
  message: string;
  fix: string;
}

export function finding(code: Finding["code"], path: Path, message: string): Finding {
  const [severity, fix] = FINDING_KINDS[code];
  return { code, severity, pointer: jsonPointer(path), message: clip(message, 300), fix };
}

export function isError({ severity }: Finding): boolean {
  return severity === "error";
}

/** Errors come first, so that they survive when a long list is cut short. */
export function distinctErrorsFirst(findings: Finding[]): Finding[] {
  const unique = [...new Map(findings.map((one) => [`${one.code} ${one.pointer} ${one.message}`, one])).values()];
  return [...unique.filter(isError), ...unique.filter((one) => !isError(one))];
}
