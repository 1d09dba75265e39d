import { Buffer } from "node:buffer";
import { resolve } from "node:path";
import { LocalFiles, MAX_DESCRIPTION_BYTES } from "../../adapters/integration/bundling/local_files.ts";
import { type Finding, isError } from "../../adapters/integration/document/findings.ts";
import { wrapDescription } from "../../adapters/integration/from_openapi.ts";
import { type CheckedOperation, readIntegration } from "../../adapters/integration/integration.ts";
import { sha256 } from "../../platform/digest.ts";
import { readBounded } from "../../platform/files.ts";
import { writeFreshFile } from "../../platform/private_files.ts";
import type { AuthScheme } from "../../adapters/integration/canonical/form.ts";
import { assignment, defineCommand, required } from "../command.ts";
import { JSON_OPTION, print, printJson, warn } from "../output.ts";

const MAX_PRINTED_FINDINGS = 10;

/** These block an operation, change its name or its effect, or expose a secret. `--json` lists the other warnings too. */
const PRINTED_WARNINGS = ["UNUSED_BAD_REF", "DUPLICATE_OPERATION_ID", "MISLEADING_EFFECT", "SECRET_AS_ARGUMENT"];

interface Credential {
  scheme: string;
  reference: string;
}

function parseCredential(text: string): Credential {
  const [scheme, reference] = assignment("--credential", text);
  return { scheme, reference };
}

function warnOfUnusedCredentials(credentials: Credential[], schemes: AuthScheme[]): void {
  const names = schemes.map(({ name }) => name).join(", ") || "none";
  for (const { scheme } of credentials) {
    if (schemes.some(({ name, type }) => scheme === name || scheme === type)) continue;
    warn(`Warning: no kept operation uses the scheme "${scheme}". The schemes are: ${names}.`);
  }
}

function warnOfMissingCredentials(operations: CheckedOperation[]): void {
  const missing = operations.flatMap(({ findings }) => findings.filter(({ code }) => code === "MISSING_CREDENTIAL"));
  for (const [message, { length }] of Map.groupBy(missing, (one) => one.message)) {
    const blocked = length === 1 ? "1 operation is" : `${length} operations are`;
    warn(`Warning: ${message}, so ${blocked} blocked. Import again with --credential SCHEME=env:NAME.`);
  }
}

function printFindings(label: string, findings: Finding[]): void {
  for (const { code, pointer, message } of findings.slice(0, MAX_PRINTED_FINDINGS)) {
    print(`${label}: ${code} at ${pointer}: ${message}`);
  }
  const unprinted = findings.length - MAX_PRINTED_FINDINGS;
  if (unprinted > 0) print(`${label}: ${unprinted} more; --json lists all`);
}

export const command = defineCommand({
  operands: ["FILE"],
  options: {
    id: { value: "ID", help: "The integration's ID" },
    out: { value: "FILE", help: "The private request to write; it must not exist" },
    allow: { value: "OP", multiple: true, help: 'Keep only this operation: its ID, or "GET /path". Repeatable' },
    credential: { value: "SCHEME=REF", multiple: true, help: "Where a secret is kept, such as apiKey=env:BILLING_KEY" },
    ...JSON_OPTION,
  },
  details: "FILE is a Swagger 2.0 or OpenAPI 3.0 to 3.2 description, in JSON or YAML.\n" +
    "The files that it refers to are bundled, if they are in or below its folder.",
  example: "billing.yaml --id billing --allow listInvoices --out billing.json",
  run(values, [file]) {
    const id = required("--id", values.id);
    const out = resolve(required("--out", values.out));
    const credentials = (values.credential ?? []).map(parseCredential);
    const bytes = readBounded(file as string, MAX_DESCRIPTION_BYTES, "FILE_UNAVAILABLE", "INPUT_TOO_LARGE");
    const files = new LocalFiles(file as string, bytes.length);
    const wrapped = wrapDescription(bytes, id, values.allow, credentials, files);
    const { operations, findings, authSchemes } = readIntegration(Buffer.from(wrapped.text));
    writeFreshFile(out, wrapped.text);

    warnOfUnusedCredentials(credentials, authSchemes);
    warnOfMissingCredentials(operations);
    const errors = findings.filter(isError);
    const summary = {
      path: out,
      sha256: sha256(wrapped.text),
      bytes: Buffer.byteLength(wrapped.text),
      operations: operations.length,
      operations_in_source: wrapped.operationsInSource,
      dropped: wrapped.dropped,
      left_out: wrapped.findings,
      errors,
      warnings: findings.filter((one) => !isError(one)),
      bundled_files: files.names,
    };
    if (values.json) return printJson(summary);
    print(`Wrote ${out}: ${summary.operations} of ${summary.operations_in_source} operations, ${summary.bytes} bytes.`);
    print(`SHA-256 ${summary.sha256}`);
    if (summary.bundled_files.length > 0) print(`Other files read: ${summary.bundled_files.length}.`);
    if (wrapped.dropped) print(`To fit, ${wrapped.dropped} were left out.`);
    printFindings("Left out", wrapped.findings);
    printFindings("Error", errors);
    printFindings("Warning", summary.warnings.filter(({ code }) => PRINTED_WARNINGS.includes(code)));
  },
});
