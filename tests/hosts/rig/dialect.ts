import type { Launch } from "../../../src/platform/program.ts";
import type { Arguments, Reply, RequestBody, ToolCall } from "./steps.ts";

export interface ModelRequest {
  path: string;
  body: RequestBody;
}

/** `work` asks for the next step, `summary` is a compaction, and `aside` is anything else, such as a token count. */
export type Purpose = "work" | "summary" | "aside";

export interface Answer {
  reply: Reply;
  /** Names the call, so that its result can be found in a later request. */
  id: string;
  inputTokens: number;
}

export interface TurnSetup {
  prompt: string;
  modelUrl: string;
  resume: boolean;
  /** The MCP servers that the person has added beside our plugin, and allowed. */
  servers: string[];
}

/** All that differs between hosts: how one is started, what its tools are called, and its model's protocol. */
export interface Dialect {
  program: string;
  /** A count of input tokens at which the host compacts. */
  fullContextTokens: number;
  /** Writes what the host needs in a new home, to run with no login. */
  furnish(home: string): void;
  /** `timesOut` says that a step of the turn is meant to time out. */
  environment(modelUrl: string, timesOut: boolean): Record<string, string>;
  /** The arguments of one headless turn, in which the person has allowed every tool and trusted every hook. */
  turnArguments(setup: TurnSetup): string[];
  addServerArguments(name: string, server: Launch): string[];

  shell(command: string, args?: Arguments): ToolCall;
  background(command: string): ToolCall;
  timeOut(command: string): ToolCall;
  mcp(tool: string, args: Arguments, server?: string): ToolCall;
  read(path: string): ToolCall;
  write(path: string, content: string): ToolCall;
  edit(path: string, from: string, to: string): ToolCall;
  /** The calls that start a subagent and wait for it. */
  delegate(prompt: string, args?: Arguments): ToolCall[];
  subagentEnding: Reply;

  purposeOf(request: ModelRequest): Purpose;
  respond(request: ModelRequest, answer: Answer): Response;
  /** What the request tells the model that a call returned, or undefined if it does not hold that call's result. */
  resultIn(body: RequestBody, id: string): string | undefined;
}

export const MADE_UP_KEY = "made-up-key-for-the-scripted-model";

/** An event that has a `type` is sent under that name. */
export function eventStream(events: Arguments[], ending = ""): Response {
  const frames = events.map((event) => {
    const name = event.type ? `event: ${event.type}\n` : "";
    return `${name}data: ${JSON.stringify(event)}\n\n`;
  });
  return new Response(frames.join("") + ending, { headers: { "content-type": "text/event-stream" } });
}

/** A tool's result is either a string or a list of blocks. */
export type Content = string | { text?: string }[];

export function textOf(content: Content): string {
  return typeof content === "string" ? content : content.map((block) => block.text ?? "").join("\n");
}
