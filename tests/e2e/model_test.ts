import assert from "node:assert/strict";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client";
import { CreateMessageRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { writePrivate } from "../../scripts/driver/site.ts";
import { settingsFile } from "../support/governance.ts";
import { launch, open, openWorkspace, refusal, scratch } from "../support/program.ts";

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
    return { role: "assistant", model: "hosted", content: { type: "text", text: `${maxTokens} tokens` } };
  });
  await using session = await open(launch("--workspace", scratch()), client);
  const { response, model_used, routed_via } = await session.call("call_model", { prompt: "hello", max_tokens: 7 });
  assert.deepEqual([response, model_used, routed_via], ["7 tokens", "hosted", "sampling"]);
  await refusal(session, "call_model", { prompt: "other" }, "MODEL_UNAVAILABLE");
});
