import type { AuthScheme } from "../canonical/form.ts";
import { type Finding, finding } from "../document/findings.ts";
import { listIn, objectIn, textIn } from "../document/lenient_values.ts";
import { childOf, keysOfRef, type Located, resolveRefs } from "../document/references.ts";
import { type Endpoint, type Input, parameterKey } from "./openapi_inputs.ts";

export interface Security {
  schemes: AuthScheme[];
  /** Whether the request says where this scheme's secret is kept. */
  hasCredential(scheme: AuthScheme): boolean;
}

export function authSchemesOf(root: Located, findings: Finding[]): AuthScheme[] {
  const schemes = objectIn(root.value).swagger
    ? childOf(root, "securityDefinitions")
    : childOf(childOf(root, "components"), "securitySchemes");
  if (!resolveRefs(root, schemes, findings)) return [];
  return Object.keys(objectIn(schemes.value)).map((name) => {
    const scheme = objectIn(resolveRefs(root, childOf(schemes, name), findings)?.value);
    const type = textIn(scheme.type === "http" ? scheme.scheme : scheme.type) ?? "unknown";
    return {
      name,
      type: scheme.type === "http" ? type.toLowerCase() : type,
      in: textIn(scheme.in),
      parameter: textIn(scheme.name),
    };
  });
}

/** OpenAPI 3.2 may name a scheme by a URI. A scheme's own name comes first. */
function schemeNameOf(written: string, schemes: AuthScheme[]): string {
  if (schemes.some(({ name }) => name === written)) return written;
  const [section, kind, name, ...rest] = keysOfRef(written) ?? [];
  return section === "components" && kind === "securitySchemes" && name && rest.length === 0 ? name : written;
}

function carriesKeyOf(input: Input, { type, in: place = "", parameter = "" }: AuthScheme): boolean {
  return type === "apiKey" && parameterKey(input.in, input.name) === parameterKey(place, parameter);
}

/** An operation's authentication, and its inputs without those that carry it: an agent must never handle the secret. */
export function separateAuth(
  root: Located,
  { operation }: Endpoint,
  allInputs: Input[],
  { schemes, hasCredential }: Security,
  findings: Finding[],
): { auth: string[][]; inputs: Input[] } {
  const declared = objectIn(operation.value).security ?? objectIn(root.value).security;
  const auth = listIn(declared).map((one) => Object.keys(objectIn(one)).map((name) => schemeNameOf(name, schemes)));
  const carried = schemes.filter((scheme) => allInputs.some((input) => carriesKeyOf(input, scheme)));
  // Some descriptions declare a scheme and its parameter, and never say `security`. A credential settles the matter.
  const implied = declared === undefined ? carried.filter(hasCredential) : [];
  if (implied.length > 0) auth.push(implied.map(({ name }) => name));

  const used = carried.filter(({ name }) => auth.flat().includes(name));
  const inputs = allInputs.filter((input) => !used.some((scheme) => carriesKeyOf(input, scheme)));
  for (const { name, parameter } of carried.filter((scheme) => inputs.some((input) => carriesKeyOf(input, scheme)))) {
    findings.push(finding("SECRET_AS_ARGUMENT", operation.path, `${parameter} is an argument, and the key of ${name}`));
  }
  return { auth, inputs };
}
