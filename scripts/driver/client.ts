import { Client } from "@modelcontextprotocol/sdk/client";
// @ts-types="@modelcontextprotocol/sdk/client/stdio"
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { JsonObject } from "../../src/platform/json.ts";
import type { Launch } from "../../src/platform/program.ts";

/** The official MCP client, on a server process of its own. */
export interface Session {
  client: Client;
  pid: number;
  /** The result's JSON, whether it is a success or a refusal. */
  send<Body = JsonObject>(tool: string, args?: JsonObject): Promise<{ isError: boolean; body: Body }>;
  /** The result's JSON. A refusal throws. */
  call<Body = JsonObject>(tool: string, args?: JsonObject): Promise<Body>;
  /** kill -9. */
  kill(): Promise<void>;
  [Symbol.asyncDispose](): Promise<void>;
}

export async function connect(
  launch: Launch,
  client: Client = new Client({ name: "driver", version: "1" }),
  timeoutMs?: number,
): Promise<Session> {
  const transport = new StdioClientTransport(launch);
  const closed = new Promise<void>((resolve) => client.onclose = resolve);
  await client.connect(transport, { timeout: timeoutMs });
  const pid = transport.pid as number;
  const send = async <Body>(name: string, args: JsonObject = {}): Promise<{ isError: boolean; body: Body }> => {
    const { isError, content } = await client.callTool({ name, arguments: args }, undefined, { timeout: timeoutMs });
    return { isError: isError === true, body: JSON.parse((content as [{ text: string }])[0].text) as Body };
  };
  return {
    client,
    pid,
    send,
    async call<Body>(name: string, args?: JsonObject): Promise<Body> {
      const { isError, body } = await send<Body>(name, args);
      if (isError) throw new Error(`${name} was refused: ${JSON.stringify(body)}`);
      return body;
    },
    async kill() {
      Deno.kill(pid, "SIGKILL");
      await closed;
    },
    [Symbol.asyncDispose]: () => client.close(),
  };
}
