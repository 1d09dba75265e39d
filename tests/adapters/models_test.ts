import assert from "node:assert/strict";
import * as fc from "fast-check";
import { askModel } from "../../src/adapters/models/ask_model.ts";
import { retryAfterSeconds } from "../../src/adapters/models/retry_after.ts";
import { SEED } from "../support/random.ts";

const WORDS = ["one", "two", "three", "four", "five"];

const completion = (message, finish_reason) =>
  Response.json({ model: "llama3.2", choices: [{ index: 0, message, finish_reason }] });
const counted = (limit = Infinity) =>
  completion({ content: WORDS.slice(0, limit).join(" ") }, limit < WORDS.length ? "length" : "stop");
const rejected = (error) => Response.json({ error }, { status: 400 });
const busy = (status, headers) => new Response("busy", { status, headers });

const rejectingMaxTokens = (error) => (body) =>
  "max_tokens" in body ? rejected(error) : counted(body.max_completion_tokens);

/** How each server treats the two names of the token limit. */
const SERVERS = {
  "Ollama": (body) => counted(body.max_tokens),
  "llama.cpp": (body) => counted(body.max_completion_tokens ?? body.max_tokens),
  "an OpenAI chat model": (body) =>
    "max_tokens" in body && "max_completion_tokens" in body
      ? rejected({ code: "invalid_parameter_combination" })
      : counted(body.max_tokens ?? body.max_completion_tokens),
  "an OpenAI reasoning model": rejectingMaxTokens({ param: "max_tokens", code: "unsupported_parameter" }),
  "a gateway that keeps only the message": rejectingMaxTokens({ message: "send max_completion_tokens", code: 400 }),
};

/** One call against a server on loopback. Gives the answer or the error's body, and the requests that were seen. */
async function ask(behave, options = {}, timeout_seconds = 20) {
  const requests = [];
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    requests.push(await request.json());
    return behave(requests.at(-1));
  });
  const endpoint = { base_url: `http://127.0.0.1:${server.addr.port}/v1`, name: "llama3.2", timeout_seconds };
  const prompt = { prompt: "Count to five.", max_tokens: 3, ...options };
  const result = await askModel(prompt, endpoint, {}).catch((refusal) => refusal.body());
  return { result, requests };
}

for (const [name, server] of Object.entries(SERVERS)) {
  Deno.test(`${name} keeps to the token limit, and the result is the manual's`, async () => {
    const manual = Deno.readTextFileSync(new URL("../../docs/reference/models.md", import.meta.url));
    assert.deepEqual((await ask(server)).result, JSON.parse(manual.match(/```json\n([^`]*)```/)[1]));
    const { result } = await ask(server, { max_tokens: 50 });
    assert.deepEqual([result.response, result.truncated, result.warning], [WORDS.join(" "), false, undefined]);
  });
}

Deno.test("a reply with no text says why", async () => {
  const cases = [
    [{ content: null, refusal: "Not that." }, "stop", false, /declined: Not that\./],
    [{ content: null, reasoning_content: "Hm" }, "length", true, /reasoning.*Raise max_tokens/],
    [{ content: "", reasoning: "Hm" }, "length", true, /reasoning.*Raise max_tokens/],
    [{ content: null, refusal: null, tool_calls: [{ id: "1" }] }, "tool_calls", false, /call a tool/],
    [{}, "content_filter", true, /content filter/],
    [{ content: "", reasoning: "Hm" }, "stop", false, /no answer/],
    [{ content: null }, null, false, /no answer/],
  ];
  for (const [message, reason, truncated, warning] of cases) {
    const { result } = await ask(() => completion(message, reason));
    assert.deepEqual([result.response, result.truncated, result.finish_reason], ["", truncated, reason ?? undefined]);
    assert.match(result.warning, warning);
  }
});

Deno.test("a bad request is not repeated, and the caller is told to change it", async () => {
  const error = { message: "temperature is fixed", param: "temperature", code: "unsupported_value" };
  const { result, requests } = await ask(() => rejected(error), { temperature: 0 });
  assert.deepEqual([result.code, requests.map(({ temperature }) => temperature)], ["MODEL_UNAVAILABLE", [0]]);
  assert.match(`${result.message} ${result.next_action}`, /temperature is fixed.*leave out temperature/);
  const tooMany = await ask(() => rejected({ message: "max_tokens or max_completion_tokens is too large" }));
  assert.deepEqual([tooMany.result.code, tooMany.requests.length], ["MODEL_UNAVAILABLE", 2]);
});

Deno.test("a short Retry-After is waited out", async () => {
  let readyAtMs;
  const { result, requests } = await ask((body) => {
    readyAtMs ??= performance.now() + 900;
    return performance.now() < readyAtMs ? busy(429, { "retry-after": "1" }) : SERVERS.Ollama(body);
  });
  assert.deepEqual([result.response, requests.length], ["one two three", 2]);
});

Deno.test("any other wait is left to the caller", async () => {
  const dated = { date: "Sun, 06 Nov 1994 08:00:00 GMT", "retry-after": "Sun, 06 Nov 1994 08:02:00 GMT" };
  const cases = [
    { status: 429, headers: { "retry-after": "11" }, timeout: 50, wait: 11, sent: 1 },
    { status: 429, headers: { "retry-after": "3" }, timeout: 5, wait: 3, sent: 1 },
    { status: 503, headers: dated, wait: 120, sent: 1 },
    { status: 503, headers: { "retry-after": "0" }, wait: 0, sent: 3 },
    { status: 500, headers: { "retry-after": "0" }, wait: 0, sent: 1 },
    { status: 503, headers: {}, wait: undefined, sent: 1 },
  ];
  for (const { status, headers, timeout, wait, sent } of cases) {
    const { result, requests } = await ask(() => busy(status, headers), {}, timeout);
    assert.deepEqual([result.code, result.retry_after_seconds, requests.length], ["MODEL_UNAVAILABLE", wait, sent]);
  }
});

Deno.test("Retry-After is read in seconds and in each form of date, and in no other form", () => {
  const nowMs = Date.UTC(1994, 10, 6, 8);
  const read = (value) => retryAfterSeconds(new Headers({ "retry-after": value }), nowMs);
  const waits = ["29.5", "Sunday, 06-Nov-94 08:00:30 GMT", "Sun Nov  6 08:00:30 1994"];
  assert.deepEqual(waits.map(read), [30, 30, 30]);
  for (const value of ["", "-5", "soon", "1e3", "Sunny", "9".repeat(400)]) assert.equal(read(value), undefined, value);
  fc.assert(
    fc.property(fc.integer({ min: -1e8, max: 1e9 }), (seconds) => {
      assert.equal(read(new Date(nowMs + seconds * 1000).toUTCString()), Math.max(0, seconds));
      assert.equal(read(String(Math.abs(seconds))), Math.abs(seconds));
    }),
    { seed: SEED },
  );
});
