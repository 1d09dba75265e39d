import { type JsonObject, stringOf } from "../../../platform/json.ts";
import { behaviourOf, isIdempotencyKey } from "../canonical/behaviour.ts";
import { type Behaviour, type Effect, EFFECTS, type FoundInterface, type FoundOperation } from "../canonical/form.ts";
import { type Finding, finding, type Path } from "../document/findings.ts";
import { listIn, objectIn, textIn } from "../document/lenient_values.ts";
import { isPortableArgumentName } from "../canonical/names.ts";
import type { SchemaConverter } from "../canonical/schema_converter.ts";

/** The two interface types whose operations state their own effect: MCP tools and commands. */
interface Declaration {
  name: string | undefined;
  inputKey: string;
  effect: Effect | undefined;
  idempotent: boolean;
  invocation: JsonObject;
  fault?: string;
}

function behaviourFrom(
  { name = "", effect, idempotent }: Declaration,
  input: JsonObject,
  path: Path,
  findings: Finding[],
): Behaviour {
  if (!effect) findings.push(finding("UNDECLARED_EFFECT", path, `"${name}" does not say what it changes`));
  return behaviourOf(
    {
      name,
      effect: effect ?? "destructive",
      idempotentBecause: idempotent ? "It is declared idempotent." : undefined,
      idempotencyKey: Object.keys(objectIn(input.properties)).find(isIdempotencyKey),
    },
    path,
    findings,
  );
}

function operationOf(
  value: JsonObject,
  path: Path,
  declaration: Declaration,
  converter: SchemaConverter,
): FoundOperation {
  return {
    declaredId: declaration.name,
    label: declaration.name ?? `operation ${Number(path.at(-1)) + 1}`,
    path,
    read(findings) {
      if (declaration.fault) findings.push(finding("MALFORMED", path, declaration.fault));
      const input_schema = converter.convertInput({ value, path }, declaration.inputKey, findings);
      for (const name of Object.keys(objectIn(input_schema.properties))) {
        if (isPortableArgumentName(name)) continue;
        findings.push(
          finding("UNPORTABLE_ARGUMENT_NAME", [...path, declaration.inputKey], `An argument is called "${name}"`),
        );
      }
      return {
        description: textIn(value.description) ?? textIn(value.summary) ?? textIn(value.title) ?? "",
        invocation: declaration.invocation,
        input_schema,
        auth: listIn(value.auth).length > 0 ? [listIn(value.auth).map(stringOf)] : [],
        ...behaviourFrom(declaration, input_schema, path, findings),
      };
    },
  };
}

function effectOfHints({ readOnlyHint, destructiveHint }: JsonObject): Effect | undefined {
  if (readOnlyHint === true) return "read";
  const isDeclared = (readOnlyHint ?? destructiveHint) !== undefined;
  if (!isDeclared) return undefined;
  // The protocol's own default for a tool that changes something is destructive.
  return destructiveHint === false ? "write" : "destructive";
}

function toolDeclaration(tool: JsonObject): Declaration {
  const hints = objectIn(tool.annotations);
  const name = textIn(tool.name);
  return {
    name,
    inputKey: "inputSchema",
    effect: effectOfHints(hints),
    idempotent: hints.idempotentHint === true,
    invocation: { tool: name ?? null },
    fault: name ? undefined : "A tool needs a name",
  };
}

function commandDeclaration(operation: JsonObject): Declaration {
  const command = textIn(operation.command);
  const argv = listIn(operation.argv ?? operation.command).map(stringOf);
  const effect = EFFECTS.find((one) => one === operation.effect);
  let fault: string | undefined;
  if (!command && argv.length === 0) fault = "A command operation needs argv, the program and its arguments";
  else if (operation.effect !== undefined && !effect) fault = `effect must be one of ${EFFECTS.join(", ")}`;
  return {
    name: textIn(operation.id ?? operation.name),
    inputKey: "inputSchema" in operation ? "inputSchema" : "input_schema",
    effect,
    idempotent: operation.idempotent === true,
    invocation: command ? { command } : { argv },
    fault,
  };
}

export function readDeclared(type: "mcp" | "command", items: JsonObject[], converter: SchemaConverter): FoundInterface {
  const key = type === "mcp" ? "tools" : "operations";
  const declarationOf = type === "mcp" ? toolDeclaration : commandDeclaration;
  const schemes = new Set(items.flatMap(({ auth }) => listIn(auth).map(stringOf)));
  return {
    shape: { type, version: null },
    auth_schemes: [...schemes].sort().map((name) => ({ name, type: "declared" })),
    operations: items.map((item, index) =>
      operationOf(item, ["interface", key, index], declarationOf(item), converter)
    ),
    findings: [],
  };
}
