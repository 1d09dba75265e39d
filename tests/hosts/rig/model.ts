import assert from "node:assert/strict";
import { join } from "node:path";
import type { Answer, Dialect, ModelRequest, Purpose } from "./dialect.ts";
import type { Action, Arguments, Reply, Step } from "./steps.ts";

export interface Received extends ModelRequest {
  purpose: Purpose;
  /** The body, exactly as it was sent. */
  text: string;
  /** By `performance.now()`. */
  atMs: number;
}

/** The steps that one agent, the main one or a subagent, has yet to play. */
interface Script {
  prompt: string;
  steps: Step[];
  ending: Reply;
}

const FEW_TOKENS = 100;

const newId = (): string => `call_${crypto.randomUUID().replaceAll("-", "")}`;

/** A model on loopback that plays the steps of one turn, and keeps every request. */
export class ScriptedModel implements AsyncDisposable {
  readonly requests: Received[] = [];
  /** Rejects when a step's function throws. */
  readonly failure: Promise<never>;
  readonly url: string;
  readonly #server: Deno.HttpServer<Deno.NetAddr>;
  readonly #main: Script;
  readonly #subagents: Script[] = [];
  readonly #callIds = new Map<Step, string[]>();

  constructor(readonly dialect: Dialect, readonly project: string, prompt: string, steps: Step[]) {
    this.#main = { prompt, steps: [...steps], ending: { text: "Done." } };
    const { promise, reject } = Promise.withResolvers<never>();
    this.failure = promise;
    const onError = (error: unknown): Response => {
      reject(error);
      return new Response(null, { status: 400 });
    };
    this.#server = Deno.serve(
      { hostname: "127.0.0.1", port: 0, onListen() {}, onError },
      (request) => this.#handle(request),
    );
    this.url = `http://127.0.0.1:${this.#server.addr.port}`;
  }

  get unplayed(): Step[] {
    return [this.#main, ...this.#subagents].flatMap(({ steps }) => steps);
  }

  /** What the model was told that a step returned, for each time that the step was played. */
  resultsOf(step: Step): string[] {
    const work = this.requests.filter(({ purpose }) => purpose !== "aside");
    return (this.#callIds.get(step) ?? []).map((id) => {
      const result = work.map(({ body }) => this.dialect.resultIn(body, id)).find((text) => text !== undefined);
      return result ?? assert.fail(`The model was never sent the result of ${JSON.stringify(step)}`);
    });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#server.shutdown();
  }

  async #handle(http: Request): Promise<Response> {
    if (http.method !== "POST") return new Response(null, { status: 404 });
    const text = await http.text();
    const request = { path: new URL(http.url).pathname, body: JSON.parse(text) };
    const received = { ...request, text, atMs: performance.now(), purpose: this.dialect.purposeOf(request) };
    this.requests.push(received);
    return this.dialect.respond(request, await this.#answer(received));
  }

  async #answer(request: Received): Promise<Answer> {
    const plain = { id: newId(), inputTokens: FEW_TOKENS };
    if (request.purpose !== "work") return { ...plain, reply: { text: "<summary>The work so far.</summary>" } };
    const script = this.#scriptFor(request);
    const step = script.steps.shift();
    if (!step) return { ...plain, reply: script.ending };

    this.#callIds.set(step, [...this.#callIds.get(step) ?? [], plain.id]);
    const action = typeof step === "function" ? await step(request.body) : step;
    const inputTokens = action.fillsContext ? this.dialect.fullContextTokens : FEW_TOKENS;
    return { id: plain.id, inputTokens, reply: this.#replyFor(action, script) };
  }

  /** A parent's requests quote its subagent's prompt too, but only they hold the person's. */
  #scriptFor({ text }: Received): Script {
    if (text.includes(this.#main.prompt)) return this.#main;
    return this.#subagents.find(({ prompt }) => text.includes(prompt)) ?? this.#main;
  }

  #replyFor(action: Action, script: Script): Reply {
    const { dialect } = this;
    if ("shell" in action) return dialect.shell(action.shell, action.args);
    if ("background" in action) return dialect.background(action.background);
    if ("timeOut" in action) return dialect.timeOut(action.timeOut);
    if ("mcp" in action) return dialect.mcp(action.mcp, action.args ?? {}, action.server);
    if ("read" in action) return dialect.read(join(this.project, action.read));
    if ("write" in action) return dialect.write(join(this.project, action.write), action.content);
    if ("edit" in action) return dialect.edit(join(this.project, action.edit), action.from, action.to);
    if ("subagent" in action) return this.#delegate(action.subagent, action.args, script);
    return action;
  }

  #delegate(steps: Step[], args: Arguments | undefined, parent: Script): Reply {
    const prompt = `Do part ${crypto.randomUUID()}.`;
    this.#subagents.push({ prompt, steps: [...steps], ending: this.dialect.subagentEnding });
    const [start, ...waiting] = this.dialect.delegate(prompt, args);
    parent.steps.unshift(...waiting);
    return start as Reply;
  }
}
