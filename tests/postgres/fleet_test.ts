import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { Postgres } from "../../scripts/driver/postgres.ts";
import { wordKeyOf } from "../../src/config/state_directory.ts";
import { HOOK_TIMEOUT_SECONDS } from "../../src/hosts/host.ts";
import { sleep } from "../../src/platform/clock.ts";
import { agentOn } from "../support/governance.ts";
import { ONCE } from "../support/guarded_project.ts";
import { hookKilledBy } from "../support/killed_hook.ts";
import { allEvents, batch, createMission, observe } from "../support/missions.ts";
import { peer, reply } from "../support/peer.ts";
import { cliJson, eventually, newSite, open, openWorkspace, refusal, scratch } from "../support/program.ts";
import { HOSTS, SimulatedSession, throughProgram, writeFiles } from "../support/simulated_host.ts";

/** As an agent would: the identical call again after an outage, and a fresh one after losing a race. */
async function recordSurely(session, mission_id, event, codes) {
  for (let sent;;) {
    const { body } = await session.send(...sent ? ["record", sent] : ["snapshot", { mission_id }]);
    if (!body.error && sent) return event.id;
    if (!body.error) sent = { mission_id, revision: body.revision, events: [event] };
    else if (body.error.code === "STALE_REVISION") sent = undefined;
    else await sleep(codes.add(body.error.code) && 50);
  }
}

Deno.test("16 machines share a workspace, through a crash of its database", async (test) => {
  await using postgres = await (await Postgres.create()).start();
  await using plane = await peer((socket) => reply(socket, { status: "ok" }));
  const { store } = JSON.parse(Deno.readTextFileSync(postgres.settings(undefined)));
  const sites = Array.from({ length: 16 }, () => newSite());
  const descriptors = await Promise.all(
    sites.map((site) => site.register({ control_plane_socket: plane.path, settings: { store } })),
  );
  const sessions = await Promise.all(descriptors.map((descriptor) => open(descriptor)));
  try {
    await test.step("they migrate together, and a raced operation runs once", async () => {
      await Promise.all(
        sessions.map((session, index) =>
          createMission(session, "shared").then(() => createMission(session, `own-${index}`))
        ),
      );
      const results = await Promise.all(
        sessions.map((session) => session.send("vibepackr.headless.health", sites[0].envelope("raced"))),
      );
      assert.deepEqual([
        plane.requests.length,
        results.filter(({ body }) => body.reconciliation.state === "RECORDED").length,
      ], [1, 1]);
    });

    await test.step("an identity made on one is known on another, and unknown in another workspace", async () => {
      const { client_session_id, uuid } = await agentOn(sessions[0], "ada");
      assert.equal((await sessions[1].call("identity", { client_session_id })).uuid, uuid);
      await using other = await openWorkspace(scratch(), "--settings", postgres.settings("another"));
      await refusal(other, "identity", { client_session_id }, "IDENTITY_PROOF_INVALID");
    });

    await test.step("nothing acknowledged is lost, and nothing resent is applied twice", async () => {
      const [acknowledged, codes] = [[], new Set()];
      let running = true;
      const load = Promise.all(sessions.map(async (session, index) => {
        for (let turn = 0; running; turn++) {
          acknowledged.push(
            await recordSurely(session, turn % 4 === 3 ? "shared" : `own-${index}`, observe("stage", "draft"), codes),
          );
        }
      }));
      await eventually(() => acknowledged.length > 100);
      assert.equal(codes.size, 0);
      await postgres.crash();
      await eventually(() => codes.size);
      await postgres.start();
      const before = acknowledged.length;
      await eventually(() => acknowledged.length > before + 100);
      running = false;
      await load;

      const missions = ["shared", ...sessions.map((_, index) => `own-${index}`)];
      const stored = (await Promise.all(missions.map((id) => allEvents(sessions[0], id)))).flat().map(({ id }) => id);
      assert.deepEqual([stored.sort(), [...codes]], [acknowledged.sort(), ["STORE_UNAVAILABLE"]]);
      assert((await cliJson("journal", "verify", "--registration", descriptors[0].registration)).ok);
    });
  } finally {
    await Promise.all(sessions.map((session) => session.client.close()));
  }
});

Deno.test("a batch whose commit got no answer replays when it is resent", async () => {
  await using postgres = await (await Postgres.create()).start();
  const url = new URL(postgres.url);
  const { port } = url;
  let loseNextCommit = false;
  const relay = createServer((client) => {
    const server = connect(Number(port), "127.0.0.1").on("error", () => {});
    let losing = false;
    client.on("error", () => {}).on("close", () => server.destroy()).on("data", (bytes) => {
      if (loseNextCommit && bytes.includes("commit\0")) [losing, loseNextCommit] = [true, false];
      server.write(bytes);
    });
    server.on("data", (bytes) => losing ? client.destroy() : client.write(bytes));
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  url.port = relay.address().port;
  {
    await using session = await openWorkspace(scratch(), "--settings", postgres.settings("doubt", url.href));
    await createMission(session, "m");
    const sent = await batch(session, "m", observe("stage", "draft"));
    loseNextCommit = true;
    await refusal(session, "record", sent, "STORE_UNAVAILABLE");
    const { replayed, revision } = await session.call("record", sent);
    assert.deepEqual([replayed, revision], [true, 1]);
  }
  await new Promise((resolve) => relay.close(resolve));
});

/** A machine with its own workspace folder, and its own copy of a guarded project in it. */
function guardedClient(postgres) {
  const home = scratch();
  const root = join(home, "shop");
  writeFiles(root, { "packr.jsonc": { once: ONCE }, "deploy.sh": "#!/bin/sh\n", "migrate.sh": "#!/bin/sh\n" });
  return { home, root, where: ["--workspace", home, "--settings", postgres.settings("fleet")] };
}

/** A host kills a hook at its time-out, and lets the call run. */
const untilHostsTimeOut = (where) => async (host, event) => {
  const timeOut = AbortSignal.timeout(HOOK_TIMEOUT_SECONDS * 1000);
  const { answer, wasKilled } = await hookKilledBy(timeOut, where, host, event);
  assert(!wasKilled, "the hook outlived its time-out");
  return answer ?? {};
};

Deno.test("once rules hold across two machines", async (test) => {
  await using postgres = await (await Postgres.create()).start();
  const clients = [guardedClient(postgres), guardedClient(postgres)];

  await test.step("of eight hooks at once, exactly one is allowed", async () => {
    const sessions = Array.from({ length: 8 }, (_, index) => {
      const { root, where } = clients[index % 2];
      return new SimulatedSession(HOSTS[index % 3], root, throughProgram(where));
    });
    for (const session of sessions.slice(0, 2)) await session.start();
    // In the second round their arguments differ, so only the lock on the rule can keep them apart.
    for (const lineOf of [() => "./deploy.sh prod", (index) => `./migrate.sh ${index}`]) {
      const calls = sessions.map((session, index) => session.shellCall(lineOf(index)));
      const answers = await Promise.all(sessions.map((session, index) => session.before(calls[index])));
      const codes = answers.map(({ denial }) => denial?.split(":")[0] ?? "allowed");
      assert.deepEqual(codes.toSorted(), [...Array(7).fill("RECONCILIATION_REQUIRED_NO_REINVOKE"), "allowed"]);
      const winner = codes.indexOf("allowed");
      await sessions[winner].exited(calls[winner], 0);
      const onOtherMachine = sessions[(winner + 1) % 8];
      assert.match((await onOtherMachine.shell(lineOf(winner))).denial, /^OPERATION_ALREADY_RAN/);
    }
  });

  await test.step("each has its own key, and denies a respelling of what the other ran", async () => {
    const sessions = clients.map(({ root, where }) => new SimulatedSession("gemini", root, throughProgram(where)));
    for (const [index, session] of sessions.entries()) {
      assert.equal((await session.shell(`./deploy.sh site-${index} --region=eu --fast`)).exitCode, 0);
      const { denial } = await sessions[1 - index].shell(`bash deploy.sh "site-${index}" --fast --region eu`);
      assert.match(denial, /^OPERATION_ALREADY_RAN/);
      assert.doesNotMatch(denial, /is lost/);
    }
    assert.notEqual(...clients.map(({ home }) => wordKeyOf(home).secret));
  });

  const { root, where } = clients[0];
  const session = new SimulatedSession("claude-code", root, untilHostsTimeOut(where));

  await test.step("a guarded call is denied in time while the database does not answer", async () => {
    const server = parseInt(Deno.readTextFileSync(join(postgres.data, "postmaster.pid")));
    Deno.kill(server, "SIGSTOP");
    try {
      assert.match((await session.shell("./deploy.sh new")).denial, /^STORE_(BUSY|UNAVAILABLE): The rule "deploy"/);
    } finally {
      Deno.kill(server, "SIGCONT");
    }
  });

  await test.step("it is denied in time while the database is down, and runs once when that is back", async () => {
    await postgres.crash();
    assert.match((await session.shell("./deploy.sh new")).denial, /^STORE_UNAVAILABLE: The rule "deploy"/);
    assert.equal((await session.shell("cat deploy.sh")).exitCode, 0);
    await postgres.start();
    assert.equal((await session.shell("./deploy.sh new")).exitCode, 0);
    for (const target of ["new", "prod"]) {
      assert.match((await session.shell(`./deploy.sh ${target}`)).denial, /^OPERATION_ALREADY_RAN/);
    }
  });
});

// A host lets a call run when it has to kill the hook, so no hook may wait for the driver's own time-outs.
Deno.test("a guarded call is denied, and its hook ends, when the database falls silent", async () => {
  await using postgres = await (await Postgres.create()).start();
  // The first query of a hook's store, and the commit of its reservation.
  await Promise.all([/pg_tables/, /word_keys[^]*commit\0/].map(async (silentFrom, index) => {
    const url = new URL(postgres.url);
    const { port } = url;
    let isFailing = false;
    const relay = createServer((client) => {
      const server = connect(Number(port), "127.0.0.1").on("error", () => {});
      let sent = "";
      client.on("error", () => {}).on("close", () => server.destroy()).on("data", (bytes) => {
        sent += bytes.toString("latin1");
        if (!isFailing || !silentFrom.test(sent)) server.write(bytes);
      });
      server.on("data", (bytes) => client.write(bytes));
    });
    await once(relay.listen(0, "127.0.0.1"), "listening");
    url.port = relay.address().port;
    try {
      const { home, root } = guardedClient(postgres);
      const where = ["--workspace", home, "--settings", postgres.settings(`silent-${index}`, url.href)];
      const session = new SimulatedSession("claude-code", root, throughProgram(where));
      await session.start();
      isFailing = true;
      session.deliver = untilHostsTimeOut(where);
      assert.match((await session.shell("./deploy.sh prod")).denial, /^STORE_(BUSY|UNAVAILABLE): The rule "deploy"/);
    } finally {
      await new Promise((resolve) => relay.close(resolve));
    }
  }));
});
