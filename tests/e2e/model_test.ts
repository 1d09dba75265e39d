import assert from "node:assert/strict";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client";
import { CreateMessageRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { writePrivate } from "../../scripts/driver/site.ts";
import { settingsFile } from "../support/governance.ts";
import { launch, open, openWorkspace, refusal, scratch } from "../support/program.ts";
import { request, toolCall, wire } from "../support/wire.ts";

Deno.test("call_model uses the administrator's endpoint, and codes each way in which it fails", async () => {
  const late = Promise.withResolvers();
  const answer = (content) => Response.json({ model: "served", choices: [{ message: { content } }] });
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const seen = `${new URL(request.url).pathname} ${request.headers.get("authorization")}`;
    const { model, messages: [{ content }] } = await request.json();
    return {
      hello: () => answer(`${seen} ${model}`),
      long: () => answer("文".repeat(100_000)),
      denied: () => new Response(seen, { status: 401 }),
      garbage: () => new Response("<html>"),
      moved: () => Response.redirect(`${request.url}/elsewhere`, 307),
      slow: () => late.promise,
    }[content]();
  });
  const api_key_file = writePrivate(join(scratch(), "key"), "\ufeffsecret-key\r\n");
  const model = {
    base_url: `http://127.0.0.1:${server.addr.port}/v1/`,
    name: "small",
    api_key_file,
    timeout_seconds: 2,
  };
  await using session = await openWorkspace(scratch(), "--settings", settingsFile({ model }));
  const { response, model_used, routed_via } = await session.call("call_model", {
    prompt: "hello",
    base_url: "ignored",
  });
  assert.deepEqual([response, model_used, routed_via], [
    "/v1/chat/completions Bearer secret-key small",
    "served",
    "endpoint",
  ]);
  assert((await session.call("call_model", { prompt: "long" })).truncated);
  for (const prompt of ["denied", "garbage", "moved"]) {
    assert.doesNotMatch((await refusal(session, "call_model", { prompt }, "MODEL_UNAVAILABLE")).message, /secret-key/);
  }
  await refusal(session, "call_model", { prompt: "slow" }, "MODEL_TIMEOUT");
  late.resolve(new Response());
  await server.shutdown();
  await refusal(session, "call_model", { prompt: "hello" }, "MODEL_UNAVAILABLE");

  assert.equal((await session.call("health_check")).status, "healthy");
  Deno.removeSync(api_key_file);
  const { status, checks } = await session.call("health_check");
  assert.deepEqual([status, checks.model_key.ok, checks.store_write.ok], ["degraded", false, true]);
});

Deno.test("with no endpoint, call_model samples from a host that offers it", async () => {
  await using plain = await openWorkspace();
  await refusal(plain, "call_model", { prompt: "hello" }, "MODEL_NOT_CONFIGURED");
  const client = new Client({ name: "host", version: "1" }, { capabilities: { sampling: {} } });
  client.setRequestHandler(CreateMessageRequestSchema, ({ params: { messages, maxTokens } }) => {
    if (messages[0].content.text !== "hello") throw new Error("declined");
    const stopReason = maxTokens < 5 ? "maxTokens" : "endTurn";
    return { role: "assistant", model: "hosted", stopReason, content: { type: "text", text: `${maxTokens} tokens` } };
  });
  await using session = await open(launch("--workspace", scratch()), client);
  const whole = await session.call("call_model", { prompt: "hello", max_tokens: 7 });
  assert.deepEqual([whole.response, whole.model_used, whole.routed_via], ["7 tokens", "hosted", "sampling"]);
  assert.deepEqual([whole.truncated, whole.finish_reason, whole.warning], [false, "stop", undefined]);
  const cut = await session.call("call_model", { prompt: "hello", max_tokens: 2 });
  assert.deepEqual([cut.truncated, cut.finish_reason], [true, "length"]);
  assert.match(cut.warning, /max_tokens/);
  await refusal(session, "call_model", { prompt: "other" }, "MODEL_UNAVAILABLE");
});

const SAMPLED = { role: "assistant", model: "hosted", content: { type: "text", text: "answered" } };
const modelCalls = (count) => Array.from({ length: count }, (_, id) => toolCall(id, "call_model", { prompt: "hello" }));

/** Sends every line before it answers any of the server's questions. Returns the count of each outcome. */
async function outcomesOfCallsThatWait(lines, calls) {
  await using peer = wire(launch("--workspace", scratch()));
  // A stalled server is stopped, so that the test fails instead of hanging.
  const watchdog = setTimeout(() => peer.child.kill("SIGKILL"), 30_000);
  const next = async () => await peer.next() ?? assert.fail("the server stopped reading");
  await peer.handshake("2025-03-26", { sampling: {} });
  peer.write([...lines, request("last", "ping")].join("\n") + "\n");
  const questions = [];
  const replies = [];
  while (questions.length + replies.length <= calls) {
    const message = await next();
    (message.method ? questions : replies).push(message);
  }
  for (const { id } of questions) peer.write(JSON.stringify({ jsonrpc: "2.0", id, result: SAMPLED }) + "\n");
  while (replies.length <= calls) replies.push(...[await next()].flat());
  clearTimeout(watchdog);
  const outcomes = {};
  for (const { result } of replies.filter(({ id }) => id !== "last")) {
    const body = JSON.parse(result.content[0].text);
    const outcome = body.response ?? body.error.code;
    outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
  }
  return outcomes;
}

Deno.test("calls that wait on the host do not keep its answers from being read, up to a limit", async () => {
  assert.deepEqual(await outcomesOfCallsThatWait(modelCalls(300), 300), { answered: 256, MODEL_UNAVAILABLE: 44 });
});

Deno.test("nor do batches of them", async () => {
  const batch = `[${modelCalls(100)}]`;
  assert.deepEqual(await outcomesOfCallsThatWait([batch, batch], 200), { answered: 200 });
});
