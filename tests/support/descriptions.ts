// Imports API descriptions in-process, as `request from-openapi` does, and reads the request back.
import { dirname, join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import { assess } from "../../src/adapters/integration/analysis.ts";
import { LocalFiles } from "../../src/adapters/integration/bundling/local_files.ts";
import { wrapDescription } from "../../src/adapters/integration/from_openapi.ts";
import { analyze, normalize, readIntegration } from "../../src/adapters/integration/steps.ts";
import { toolDefinition } from "../../src/adapters/integration/tool_definition.ts";

const encode = (value) => new TextEncoder().encode(typeof value === "string" ? value : JSON.stringify(value));

export function imported(description, { allow, credentials, files } = {}) {
  const { text } = wrapDescription(encode(description), "api", allow, credentials, files);
  const integration = readIntegration(encode(text));
  const inputSchema = (index = 0) => {
    const checked = integration.operations[index];
    return toolDefinition("tool", checked, assess(checked, integration.request)).inputSchema;
  };
  return {
    text,
    findings: integration.findings,
    codes: integration.findings.map(({ code }) => code),
    operations: integration.operations.map(({ operation }) => operation),
    readiness: analyze(integration).readiness,
    digest: normalize(integration).digest,
    inputSchema,
    accepts: (...values) => {
      const validate = new Ajv2020({ strictTypes: false, validateFormats: false }).compile(inputSchema());
      return values.map((value) => validate(value));
    },
  };
}

/** Imports `api.yaml` from among these files. A name may climb one folder; `{ linkTo }` makes a symbolic link. */
export function importedFiles(contents, options = {}) {
  const top = Deno.makeTempDirSync();
  try {
    for (const [name, content] of Object.entries(contents)) {
      const path = join(top, "api", name);
      Deno.mkdirSync(dirname(path), { recursive: true });
      if (content.linkTo) Deno.symlinkSync(content.linkTo, path);
      else Deno.writeFileSync(path, encode(content));
    }
    const files = new LocalFiles(join(top, "api", "api.yaml"), options.descriptionBytes ?? 0);
    return { ...imported(contents["api.yaml"], { ...options, files }), read: files.names };
  } finally {
    Deno.removeSync(top, { recursive: true });
  }
}

export const described = (paths, more = {}) => ({ openapi: "3.0.3", paths, ...more });
export const withBody = (schema) => ({ post: { requestBody: { content: { "application/json": { schema } } } } });
export const bodies = (...values) => values.map((body) => ({ body }));
