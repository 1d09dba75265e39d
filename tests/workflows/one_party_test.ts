import assert from "node:assert/strict";
import * as fc from "fast-check";
import { loadSetup } from "../../src/config/setup.ts";
import { createToolbox } from "../../src/toolsets/toolbox.ts";
import { openWorkspace } from "../../src/workspace/workspace.ts";
import { scratch } from "../support/program.ts";
import { SEED } from "../support/random.ts";

const index = fc.nat(7);
const move = fc.record({
  act: fc.constantFrom(
    ...["child", "child of stranger", "second", "by name", "connect", "start", "finish", "release"],
    ...["accept", "accept", "accept", "object", "stage open", "stage done", "receipt", "backdated receipt"],
  ),
  identity: index,
  connection: index,
  anonymous: fc.nat(5).map((n) => n === 0),
});

/** One agent that does what it likes with its identities and connections. A new connection first shows a proof. */
class Party {
  identities = [];
  connections = [];

  constructor(connect, stranger) {
    Object.assign(this, { connect, stranger });
  }

  async onboard(call, args) {
    const { uuid, name, client_session_id } = await call("onboard", args);
    if (uuid) this.identities.push({ uuid, name, client_session_id });
  }

  async play({ act, identity, connection, anonymous }, mission_id) {
    const call = this.connections[connection % this.connections.length];
    const { uuid, name, client_session_id } = this.identities[identity % this.identities.length];
    const proof = anonymous ? {} : { client_session_id };
    const task = (action, args) => call("task", { action, mission_id, ...proof, ...args });
    const observe = async (fact, value, more) => {
      const { revision } = await call("snapshot", { mission_id });
      const source = fact === "stage" ? "worker" : "reviewer";
      const event = { id: `r${revision}`, kind: "observe", fact, value, source, evidence: "e", ...more };
      await call("record", { mission_id, revision, events: [event], ...proof });
    };
    const fresh = { name: crypto.randomUUID(), force_new: true };
    await {
      "child": () => this.onboard(call, { ...fresh, parent_agent_id: uuid }),
      "child of stranger": () => this.onboard(call, { ...fresh, parent_agent_id: this.stranger }),
      "second": () => this.onboard(call, fresh),
      "by name": () => this.onboard(this.newConnection(), { name }),
      "connect": () => this.newConnection()("identity", { client_session_id }),
      "start": () => task("start", { take_over: true }),
      "finish": () => task("finish", { summary: "s" }),
      "release": () => task("release"),
      "accept": () => task("review", { accepted: true, text: crypto.randomUUID() }),
      "object": () => task("review", { accepted: false, text: crypto.randomUUID() }),
      "stage open": () => observe("stage", "open"),
      "stage done": () => observe("stage", "done"),
      "receipt": () => observe("receipt", "accepted"),
      "backdated receipt": () => observe("receipt", "accepted", { observed_at: Date.now() / 1000 - 0.005 }),
    }[act]();
  }

  newConnection() {
    this.connections.push(this.connect());
    return this.connections.at(-1);
  }
}

Deno.test("no calls by one party give a verified_by but self, or clear another's needs-work", async () => {
  const workspace = openWorkspace(await loadSetup({ workspace: scratch(), settings: undefined }));
  const connect = () => {
    const toolbox = createToolbox(workspace);
    return async (tool, args) => {
      const { body } = await toolbox.call(toolbox.find(tool), args);
      assert.notEqual(body.error?.code, "INTERNAL_ERROR");
      return body;
    };
  };
  const stranger = connect();
  const { uuid } = await stranger("onboard", { name: "stranger" });
  const seen = { completions: 0, objections: 0 };
  const scenario = [fc.constantFrom("self", "agent"), fc.boolean(), fc.array(move, { minLength: 12, maxLength: 24 })];
  const property = fc.asyncProperty(...scenario, async (reviewer, objects, moves) => {
    const party = new Party(connect, uuid);
    const mission_id = crypto.randomUUID();
    const first = party.newConnection();
    await party.onboard(first, { name: mission_id });
    await first("task", { action: "start", title: "t", mission_id, reviewer });
    await first("task", { action: "finish", summary: "s" });
    if (objects) await stranger("task", { action: "review", mission_id, accepted: false, text: "Broken" });
    for (const one of moves) {
      await party.play(one, mission_id);
      const { missions: [{ state, verified_by }], events } = await stranger("missions", { mission_id });
      assert([undefined, "self"].includes(verified_by), verified_by);
      assert(reviewer === "self" || state !== "done");
      const isRepaired = events.filter(({ kind, outcome }) => kind === "end" && outcome === "ok").length > 1;
      if (objects && !isRepaired) assert(!["done", "in_review"].includes(state), state);
      seen.completions += Number(state === "done");
      seen.objections += Number(objects && state === "needs_work");
    }
  });
  await fc.assert(property, { seed: SEED, numRuns: 40 });
  assert(seen.completions > 20 && seen.objections > 20, JSON.stringify(seen));
  await workspace.store.close();
});
