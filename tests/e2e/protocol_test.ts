import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { JSONRPCMessageSchema } from "@modelcontextprotocol/sdk/types.js";
import { runToEnd } from "../../scripts/driver/command.ts";
import { sleep } from "../../src/platform/clock.ts";
import { TEMPLATE } from "../support/missions.ts";
import { isWindows, launch, scratch } from "../support/program.ts";
import { initialize, INITIALIZED, request, toolCall, wire } from "../support/wire.ts";

const server = (...args) => launch("--workspace", scratch(), ...args);
const PING = request("p", "ping");
const PONG = { jsonrpc: "2.0", id: "p", result: {} };

Deno.test("each supported version is agreed to, and any other gets the latest; an unknown ID takes its form", async () => {
  const asked = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2024-10-07"];
  const agreed = await Promise.all(asked.map(async (version) => {
    await using peer = wire(server());
    const assertUnknownId = async (expected) => {
      for (const line of ["{oops", "5", "[]", request(null, "ping")]) {
        const reply = await peer.ask(line);
        assert.equal(reply.id, expected, `${version} ${line}`);
        if (expected === undefined) JSONRPCMessageSchema.parse(reply);
      }
      assert.equal((await peer.ask('{"id":0}')).id, 0);
    };
    await assertUnknownId(undefined);
    const { result } = await peer.handshake(version);
    await assertUnknownId(result.protocolVersion === "2025-11-25" ? undefined : null);
    assert.equal(result.serverInfo.name, "packr");
    return result.protocolVersion;
  }));
  assert.deepEqual(agreed, [...asked.slice(0, 4), "2025-11-25"]);
});

Deno.test("one connection survives every kind of bad line", async (t) => {
  await using peer = wire(server());
  const errorOf = async (line) => (await peer.ask(line)).error;

  await t.step("tools are gated until the handshake is complete; probes get -32601", async () => {
    assert.equal((await errorOf(request(1, "server/discover", {}))).code, -32601);
    assert.match((await errorOf(request(1, "tools/list"))).message, /TOOLS_LIST_STATE_OR_PARAMS_DENY/);
    assert.equal((await errorOf(request(1, "initialize", {}))).code, -32602);
    await peer.ask(initialize());
    assert.match((await errorOf(toolCall(1, "missions", {}))).message, /HANDSHAKE_REQUIRED/);
    peer.write(INITIALIZED + "\n");
    assert((await peer.ask(request(1, "tools/list", { cursor: null, _meta: {} }))).result.tools.length > 0);
    assert.equal((await errorOf(request(1, "resources/list"))).code, -32601);
    assert.equal((await errorOf(initialize())).code, -32600);
  });

  await t.step("tools/list refuses bad parameters", async () => {
    for (const params of [[], "x", { cursor: "x" }, { cursor: 5 }, { _meta: 1 }]) {
      assert.match((await errorOf(request(1, "tools/list", params))).message, /TOOLS_LIST_STATE_OR_PARAMS_DENY/);
    }
  });

  await t.step("malformed messages are answered", async () => {
    assert.deepEqual([(await peer.ask("{oops")).id, (await errorOf("{oops")).code], [undefined, -32700]);
    for (
      const line of [
        "5",
        "null",
        "{}",
        '{"id":1,"method":"ping"}',
        request(null, "ping"),
        request(1.5, "ping"),
        `[${PING}]`,
      ]
    ) {
      assert.equal((await errorOf(line)).code, -32600, line);
    }
    assert.match((await errorOf(toolCall(1, "nope", {}))).message, /UNKNOWN_TOOL/);
  });

  await t.step("a BOM, CRLF, blank lines and a split write are served", async () => {
    assert.deepEqual(await peer.ask(`\n \r\n\ufeff${PING}\r`), PONG);
    peer.write(PING.slice(0, 9));
    await sleep(20);
    assert.deepEqual(await peer.ask(PING.slice(9)), PONG);
  });

  await t.step("the limit is 1,048,576 bytes, and a longer line gets one error", async () => {
    assert.deepEqual(await peer.ask(PING.padEnd(1_048_576)), PONG);
    assert.equal((await errorOf(PING.padEnd(1_048_577))).code, -32600);
    assert.equal((await errorOf(PING.padEnd(20_000_000))).code, -32600);
    assert.deepEqual(await peer.ask(PING), PONG);
  });

  await t.step("invalid UTF-8 runs nothing", async () => {
    const mission = (await peer.ask(toolCall(1, "template", TEMPLATE))).result.structuredContent;
    assert.equal(
      (await errorOf(Buffer.from(toolCall(1, "create", { mission_id: "\xff", mission }), "latin1"))).code,
      -32700,
    );
    assert.deepEqual((await peer.ask(toolCall(1, "missions", null))).result.structuredContent, { missions: [] });
  });

  await t.step("a result is text and structure; a refusal is text alone", async () => {
    const { result } = await peer.ask(toolCall(1, "template", JSON.stringify(TEMPLATE)));
    assert.deepEqual(JSON.parse(result.content[0].text), result.structuredContent);
    const deep = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"snapshot","arguments":{"a":${
      "[".repeat(1e5)
    }${"]".repeat(1e5)}}}}`;
    for (const line of [toolCall(1, "snapshot", {}), toolCall(1, "snapshot", 5), deep]) {
      const refused = (await peer.ask(line)).result;
      assert.deepEqual([refused.isError, refused.structuredContent], [true, undefined]);
      assert.equal(JSON.parse(refused.content[0].text).error.code, "INVALID_ARGUMENTS");
    }
  });
});

Deno.test("batches work under 2025-03-26", async () => {
  await using peer = wire(server());
  await peer.handshake("2025-03-26");
  const replies = await peer.ask(`[${toolCall(7, "missions", {})},${INITIALIZED},${request(7, "ping")},1]`);
  assert.deepEqual(replies.map(({ id, error }) => [id, error?.code]), [[7, undefined], [7, undefined], [null, -32600]]);
  assert.equal((await peer.ask("[]")).error.code, -32600);
  const large = await peer.ask(`[${Array.from({ length: 100 }, (_, id) => request(id, "tools/list"))}]`);
  assert(large.length === 100 && JSON.stringify(large).length <= 1_048_576);
  assert.deepEqual(await peer.ask(`[${INITIALIZED}]\n${PING}`), PONG);
});

Deno.test("a whole session in one write, with no last newline, is answered before the exit", async () => {
  const lines = [initialize(), INITIALIZED, request(1, "tools/list"), toolCall(2, "vibepackr.setup.status", {})];
  const { code, stdout, stderr } = await runToEnd(server("--tool-names", "underscore"), lines.join("\n"));
  const [, list, status] = stdout.trim().split("\n").map((line) => JSON.parse(line).result);
  assert.deepEqual([code, stderr, status.isError], [0, "", false]);
  assert.deepEqual(list.tools.map(({ name }) => name).filter((name) => name.startsWith("vibepackr")), [
    "vibepackr_setup_status",
  ]);
});

Deno.test("a closed output ends the server quietly, though its input stays open", async () => {
  const peer = wire(server());
  await peer.handshake();
  peer.child.stdout.destroy();
  const pinging = setInterval(() => peer.write(PING + "\n"), 20);
  assert.deepEqual([await peer.exited, peer.stderr()], [0, ""]);
  clearInterval(pinging);
  peer.child.stdin.destroy();
});

Deno.test("SIGTERM ends the server cleanly", { ignore: isWindows }, async () => {
  await using peer = wire(server());
  await peer.handshake();
  Deno.kill(peer.child.pid, "SIGTERM");
  assert.equal(await peer.exited, 0);
});
