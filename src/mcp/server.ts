import { reportedRefusal } from "../platform/internal_errors.ts";
import type { Reader, Writer } from "../platform/lines.ts";
import { SERVER_NAME, VERSION } from "../platform/program.ts";
import { asRefusal, Refusal } from "../platform/refusal.ts";
import type { HostActivity } from "../config/state_directory.ts";
import { type HostName, hostOfClient, HOSTS, hostSessionIn } from "../hosts/hosts.ts";
import type { HostAbilities } from "../tools/host_abilities.ts";
import { type ListedTool, underscored } from "../tools/listing.ts";
import { hasProof, takesProof } from "../tools/proofs.ts";
import type { Toolbox } from "../tools/toolbox.ts";
import { answerHookCall, type HookRunner, noteLostHookCall } from "./hook_tool.ts";
import { instructionsFor } from "./instructions.ts";
import { abilitiesOf } from "./host_abilities.ts";
import { RpcError, rpcRefusal } from "./rpc_errors.ts";
import { type CallToolResult, ErrorCode, type JSONRPCRequest, type Result, Server } from "./sdk.ts";
import { LineTransport } from "./transport.ts";

export type ToolNames = "dotted" | "underscore";
type Params = JSONRPCRequest["params"];

/** The SDK's default builds a schema compiler at every start, for one boolean that `abilitiesOf` checks itself. */
const CHECKED_BY_CALLER = {
  getValidator: () => (data: unknown) => ({ valid: true as const, data: data as never, errorMessage: undefined }),
};

function listTools({ shown }: Toolbox, names: ToolNames, host: HostName | undefined, params: Params): Result {
  const hasParameters = Object.entries(params ?? {}).some(([key, value]) => key !== "_meta" && value !== null);
  if (hasParameters) {
    const refusal = new Refusal("TOOLS_LIST_STATE_OR_PARAMS_DENY", "tools/list has one page and takes no parameters");
    throw rpcRefusal(ErrorCode.InvalidParams, refusal);
  }
  const tools = shown.map(({ name, description, annotations, inputSchema, outputSchema }) => ({
    name: names === "underscore" ? underscored(name) : name,
    description,
    annotations,
    inputSchema,
    outputSchema: host && HOSTS[host].rejectsOutputSchemas ? undefined : outputSchema,
  }));
  return { tools };
}

function findTool(toolbox: Toolbox, name: unknown): ListedTool {
  try {
    return toolbox.find(typeof name === "string" ? name : "");
  } catch (error) {
    throw rpcRefusal(ErrorCode.InvalidParams, asRefusal(error));
  }
}

async function callTool(
  toolbox: Toolbox,
  params: Params,
  abilities: HostAbilities,
  takeCaller: () => HostAbilities["session"],
): Promise<CallToolResult> {
  const tool = findTool(toolbox, params?.name);
  // No hook leaves word of a call that needs no proof, so any word that is there is of another call.
  const needsProof = takesProof(tool.name) && !hasProof(params?.arguments);
  const host = { ...abilities, session: hostSessionIn(params?._meta) ?? (needsProof ? takeCaller() : undefined) };
  // The dispatcher turns a tool's own failures into results, so this catches only a fault around it.
  const { isError, body, structured } = await toolbox.call(tool, params?.arguments, host).catch((error: unknown) => {
    throw rpcRefusal(ErrorCode.InternalError, reportedRefusal(error, `tool ${tool.name}`));
  });
  return {
    content: [{ type: "text", text: JSON.stringify(body) }],
    structuredContent: structured ? body : undefined,
    isError,
  };
}

export interface RunningServer {
  stop(): void;
  finished(): Promise<void>;
}

export async function serve(
  toolbox: Toolbox,
  names: ToolNames,
  reader: Reader,
  writer: Writer,
  ofHost?: {
    note(host: string, activity: HostActivity): void;
    takeCaller(host: string, instance: string): HostAbilities["session"];
    hooks: HookRunner;
  },
): Promise<RunningServer> {
  const server = new Server({ name: SERVER_NAME, version: VERSION }, {
    capabilities: { tools: {} },
    instructions: toolbox.withWayToTools(instructionsFor(toolbox.shown, toolbox.profile)),
    jsonSchemaValidator: CHECKED_BY_CALLER,
  });
  const hostOf = (): HostName | undefined => hostOfClient(server.getClientVersion()?.name);
  const takeCaller = (): HostAbilities["session"] => {
    const host = hostOf();
    const instance = host && HOSTS[host].instance?.();
    return host && instance !== undefined ? ofHost?.takeCaller(host, instance) : undefined;
  };
  const transport = new LineTransport(reader, writer, async (start) => {
    if (ofHost) await noteLostHookCall(ofHost.hooks, hostOf(), start);
  });
  // The SDK's typed handlers refuse arguments sent as null or as JSON text, which the dispatcher accepts.
  server.fallbackRequestHandler = async ({ method, params }) => {
    const host = hostOf();
    const ofHook = method === "tools/call" && ofHost && await answerHookCall(ofHost.hooks, host, params);
    if (ofHook) return ofHook;
    if (method === "tools/call" && host) ofHost?.note(host, "tool-call");
    if (method === "tools/call") return await callTool(toolbox, params, abilitiesOf(server, transport), takeCaller);
    if (method === "tools/list" && host) ofHost?.note(host, "server-start");
    if (method === "tools/list") return listTools(toolbox, names, host, params);
    throw new RpcError(ErrorCode.MethodNotFound, "Method not found");
  };
  await server.connect(transport);
  return transport;
}
