import { Buffer } from "node:buffer";
import { resolve } from "node:path";
import { isError } from "../../adapters/integration/document/findings.ts";
import { MAX_DESCRIPTION_BYTES, wrapDescription } from "../../adapters/integration/from_openapi.ts";
import { readIntegration } from "../../adapters/integration/integration.ts";
import { sha256 } from "../../platform/digest.ts";
import { readBounded } from "../../platform/files.ts";
import { writeFreshFile } from "../../platform/private_files.ts";
import { assignment, defineCommand, required } from "../command.ts";
import { JSON_OPTION, print, printJson, warn } from "../output.ts";

const MAX_PRINTED_FINDINGS = 10;

export const command = defineCommand({
  operands: ["FILE"],
  options: {
    id: { value: "ID", help: "The integration's ID" },
    out: { value: "FILE", help: "The private request to write; it must not exist" },
    allow: { value: "OP", multiple: true, help: 'Keep only this operation: its ID, or "GET /path". Repeatable' },
    credential: { value: "SCHEME=REF", multiple: true, help: "Where a secret is kept, such as apiKey=env:BILLING_KEY" },
    ...JSON_OPTION,
  },
  details: "FILE is a Swagger 2.0 or OpenAPI 3.0 or 3.1 description, in JSON or YAML.",
  example: "billing.yaml --id billing --allow listInvoices --out billing.json",
  run(values, [file]) {
    const [id, out] = [required("--id", values.id), resolve(required("--out", values.out))];
    const credentials = (values.credential ?? []).map((text) => assignment("--credential", text))
      .map(([scheme, reference]) => ({ scheme, reference }));
    const bytes = readBounded(file as string, MAX_DESCRIPTION_BYTES, "FILE_UNAVAILABLE", "INPUT_TOO_LARGE");
    const wrapped = wrapDescription(bytes, id, values.allow, credentials);
    const { operations, findings, authSchemes } = readIntegration(Buffer.from(wrapped.text));
    writeFreshFile(out, wrapped.text);

    const known = authSchemes.map(({ name }) => name);
    for (const { scheme } of credentials.filter(({ scheme }) => !known.includes(scheme))) {
      warn(`Warning: no kept operation uses the scheme "${scheme}". The schemes are: ${known.join(", ") || "none"}.`);
    }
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
    };
    if (values.json) return printJson(summary);
    print(
      `Wrote ${out}: ${summary.operations} of ${summary.operations_in_source} operations, ${summary.bytes} bytes.\nSHA-256 ${summary.sha256}`,
    );
    if (wrapped.dropped) print(`To fit, ${wrapped.dropped} were left out.`);
    for (const [label, listed] of [["Left out", wrapped.findings], ["Error", errors]] as const) {
      for (const { code, pointer, message } of listed.slice(0, MAX_PRINTED_FINDINGS)) {
        print(`${label}: ${code} at ${pointer}: ${message}`);
      }
      if (listed.length > MAX_PRINTED_FINDINGS) {
        print(`${label}: ${listed.length - MAX_PRINTED_FINDINGS} more; --json lists all`);
      }
    }
  },
});
