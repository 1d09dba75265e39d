// Once rules, in every host's events.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { guardedProject, ONCE, refIn } from "../support/guarded_project.ts";
import { allow, resolve } from "../support/once_tables.ts";
import { isWindows, scratch } from "../support/program.ts";
import { HOSTS, inProcess, SimulatedSession, writeFiles } from "../support/simulated_host.ts";

const test = (name, fn) => Deno.test({ name, fn, ignore: isWindows });

for (const host of HOSTS) {
  const other = HOSTS[(HOSTS.indexOf(host) + 1) % HOSTS.length];

  test(`${host}: what ran, failed or hid its status is denied to any session, until a person allows it`, async () => {
    await using project = await guardedProject();
    const [first, second] = [await project.session(host), await project.session(other)];
    const pasts = {
      "./deploy.sh prod": /it succeeded/,
      "./deploy.sh bad": /half happened/,
      "./deploy.sh x | cat": /hidden/,
    };
    for (const [line, past] of Object.entries(pasts)) {
      assert.equal((await first.shell(line)).denial, undefined);
      const { denial } = await second.shell(line);
      assert.match(denial, past);
      assert.match(denial, new RegExp(`^OPERATION_ALREADY_RAN: .* at 20\\S+ by "${host} `));
      await allow(project, refIn(denial));
      await allow(project, refIn(denial));
      assert.equal((await second.shell(line)).denial, undefined);
      assert.notEqual(refIn((await first.shell(line)).denial), refIn(denial));
      await assert.rejects(allow(project, refIn(denial)), /tried again since/);
    }
    for (let round = 0; round < 2; round++) await first.shell("./deploy.sh prod --dry-run");
    const twice = ["prod", "bad", "x", "prod --dry-run"].flatMap((args) => [`deploy ${args}`, `deploy ${args}`]);
    assert.deepEqual(project.runs(), twice);
  });

  test(`${host}: a call whose end was not seen holds up its whole rule, until a person settles it`, async () => {
    for (const ending of ["killed", "timedOut", "leftRunning"]) {
      await using project = await guardedProject();
      const session = await project.session(host);
      const call = session.shellCall("./deploy.sh prod");
      await session.before(call);
      await session[ending]?.(call);
      const next = await project.session(other);
      const { denial } = await next.shell("./deploy.sh staging");
      assert.match(denial, /^RECONCILIATION_REQUIRED_NO_REINVOKE/, ending);
      assert((await next.start()).agent.includes(refIn(denial)));
      await next.shell("./migrate.sh");
      await resolve(project, refIn(denial), ending === "killed" ? "did-not-happen" : "happened");
      for (const line of ["./deploy.sh prod", "./deploy.sh prod", "./deploy.sh staging"]) await next.shell(line);
      assert.deepEqual(project.runs(), ["migrate ", ...ending === "killed" ? ["deploy prod"] : [], "deploy staging"]);
    }
  });

  test(`${host}: a refused call is freed only where the host shows that it never ran`, async () => {
    await using project = await guardedProject();
    const session = await project.session(host);
    const call = session.shellCall("./deploy.sh prod");
    await session.before(call);
    await session.refused(call);
    await session.shell("./deploy.sh prod");
    // Our own denial is shown as a refusal too, and must not free the run that caused it.
    const denied = session.shellCall("./deploy.sh prod");
    assert((await session.before(denied)).denial);
    await session.refused(denied);
    assert((await session.shell("./deploy.sh prod")).denial);
    assert.equal(project.runs().length, host === "gemini" ? 0 : 1);
  });

  test(`${host}: another server's tool runs once for its arguments, in any order and any host's spelling`, async () => {
    await using project = await guardedProject();
    const [first, second] = [await project.session(host), await project.session(other)];
    const invoice = (session, input, server = "billing-eu") => session.mcpCall(server, "send_invoice", input);
    const call = invoice(first, { to: "a", cents: 1 });
    assert.equal((await first.before(call)).denial, undefined);
    assert.match((await second.before(invoice(second, { to: "b" }))).denial, /still running/);
    await first.answered(call);
    assert.match((await second.before(invoice(second, { cents: 1, to: "a" }))).denial, /it succeeded/);
    assert.equal((await second.before(invoice(second, { cents: 1, to: "a" }, "other"))).denial, undefined);
    assert.equal((await second.before(invoice(second, { to: "b" }))).denial, undefined);
  });

  test(`${host}: per files runs once for each content, after the checks that it requires`, async () => {
    const deploy = { ...ONCE.deploy, per: "files", requires: ["test"] };
    await using project = await guardedProject({ deploy }, { "after.sh": "echo ran >> deploy.log" });
    const session = await project.session(host);
    const deployed = async () => (await session.shell("./deploy.sh")).denial ?? "ran";
    await session.shell("npm test");
    await session.write("src/app", "1");
    assert.match(await deployed(), /^CHECKS_NOT_PASSED.*"test" is stale.*npm test/s);
    assert.deepEqual(await project.operations(), []);
    await session.shell("npm test");
    assert.equal(await deployed(), "ran");
    await session.shell("npm test");
    assert.match(await deployed(), /these arguments and files/, "its own log is no new content");
    project.remove("deploy.log");
    assert.match(await deployed(), /these arguments and files/);
    await session.write("src/app", "2");
    await session.shell("npm test");
    assert.equal(await deployed(), "ran");
  });
}

test("retry_failed allows a run after a failure, and after nothing else", async () => {
  await using project = await guardedProject({ deploy: { ...ONCE.deploy, retry_failed: true } });
  const session = await project.session("claude-code");
  // More attempts than one page of the journal holds.
  for (let round = 0; round < 23; round++) await session.shell("./deploy.sh bad");
  for (const line of ["./deploy.sh bad | cat", "./deploy.sh bad", "./deploy.sh", "./deploy.sh"]) {
    await session.shell(line);
  }
  assert.deepEqual(project.runs(), [...Array(24).fill("deploy bad"), "deploy "]);
});

test("a line that matches several rules reserves all or none", async () => {
  await using project = await guardedProject();
  const session = await project.session("gemini");
  await session.shell("./migrate.sh");
  assert((await session.shell("./deploy.sh && ./migrate.sh")).denial);
  await session.shell("./deploy.sh a; ./migrate.sh bad; ./deploy.sh");
  assert.deepEqual(project.runs(), ["migrate ", "deploy a", "migrate bad", "deploy "]);
  const outcomes = (await project.operations()).map(({ outcome }) => outcome).sort();
  assert.deepEqual(outcomes, ["succeeded", "succeeded", "unknown", "unknown"]);
});

test("a line that could run a guarded command twice, or cannot be read, is denied", async () => {
  await using project = await guardedProject();
  const session = await project.session("claude-code");
  const lines = ["until ./deploy.sh bad; do :; done", "./deploy.sh bad || ./deploy.sh bad", "./deploy.sh\nif ("];
  for (const line of [...lines, `./deploy.sh\n${"a=$(".repeat(200_000)}`]) {
    assert.match((await session.before(session.shellCall(line))).denial, /^OPERATION_UNGUARDABLE/);
  }
  assert.equal((await session.shell("if (")).denial, undefined);
});

test("a command that the line puts in the background stays open", async () => {
  await using project = await guardedProject();
  const session = await project.session("claude-code");
  await session.shell("nohup ./deploy.sh a &");
  assert.match((await session.shell("./deploy.sh b")).denial, /went on in the background/);
});

test("a success that is seen after did-not-happen takes that finding back", async () => {
  await using project = await guardedProject();
  const session = await project.session("claude-code");
  const call = session.shellCall("./deploy.sh");
  await session.before(call);
  await resolve(project, (await project.operations())[0].operation_ref, "did-not-happen");
  await session.exited(call, 0);
  assert.match((await session.shell("./deploy.sh")).denial, /it succeeded/);
});

test("clones of one origin share their operations, and other projects do not", async () => {
  const config = (url) => ({ ".git/config": `[core]\n\tbare = false\n[remote "origin"]\n\turl = ${url}\n` });
  await using project = await guardedProject(ONCE, config("git@example.com:team/app.git"));
  await (await project.session("codex")).shell("./deploy.sh");
  const isDeniedIn = async (url) => {
    const clone = scratch();
    cpSync(project.root, clone, { recursive: true });
    writeFiles(clone, config(url));
    return Boolean(
      (await new SimulatedSession("codex", clone, inProcess(project.workspace)).shell("./deploy.sh")).denial,
    );
  };
  assert.equal(await isDeniedIn("https://someone:token@example.com/team/app"), true);
  assert.equal(await isDeniedIn("ssh://git@example.com:22/team/app.git"), true);
  assert.equal(await isDeniedIn("git@example.com:team/other.git"), false);
});

test("while the rules are broken, a call that matched them is denied and others go on", async () => {
  await using project = await guardedProject();
  await project.session("claude-code");
  project.write({ "packr.jsonc": "{ <<<<<<< HEAD" });
  const session = await project.session("codex");
  assert.match((await session.shell("./deploy.sh")).denial, /^RULES_INVALID/);
  assert.equal((await session.shell("cat deploy.sh")).exitCode, 0);
});

test("a command is known behind its launchers, by any path to its script, and in PowerShell", async () => {
  const once = { ...ONCE, publish: { command: "npm publish" }, schema: { command: "npx prisma migrate deploy" } };
  await using project = await guardedProject(once, { "other/deploy.sh": "#!/bin/sh" });
  const session = await project.session("claude-code");
  for (const command of ["./deploy.sh prod", "npm publish", "prisma migrate deploy"]) {
    const call = session.shellCall(command);
    await session.before(call);
    await session.exited(call, 0);
  }
  const denied = async (tool_name, lines) => {
    const found = [];
    for (const line of lines) {
      const { denial } = await session.before({ ...session.shellCall(line), tool_name });
      if (denial?.startsWith("OPERATION_ALREADY_RAN")) found.push(line);
    }
    return found;
  };
  const inBash = [
    ...["bash -x deploy.sh prod", ". ./deploy.sh prod", "cd src && ../deploy.sh prod", '"$PWD/deploy.sh" prod'],
    ...[`cd / && '${join(project.root, "deploy.sh")}' prod`, "sudo -u ops ./deploy.sh prod", "E=prod; ./deploy.sh $E"],
    ...['bash -c "cd $HOME; ./deploy.sh prod"', "/usr/bin/npm publish", "pnpm exec prisma migrate deploy"],
    "npx -y prisma@latest migrate deploy",
  ];
  assert.deepEqual(await denied("Bash", inBash), inBash);
  const inPowerShell = [".\\deploy.sh prod", "& 'npm.cmd' publish", "if ($ok) { npm publish }", "cmd /c npm publish"];
  assert.deepEqual(await denied("PowerShell", inPowerShell), inPowerShell);
  const others = [
    "other/deploy.sh prod",
    "bash -n deploy.sh prod",
    "cat deploy.sh prod",
    "npm run publish",
    "npm view publish",
  ];
  assert.deepEqual(await denied("Bash", others), []);
  assert.equal((await project.operations()).length, 3);
});

test("a refusal in a Codex script frees the call that began while the script ran, and no earlier one", async () => {
  for (const isTheSameCall of [true, false]) {
    await using project = await guardedProject();
    const session = await project.session("codex");
    const startedAt = Date.now();
    await session.before(session.shellCall("./deploy.sh"));
    const [from, to] = isTheSameCall ? [startedAt, Date.now()] : [Date.now() + 1000, Date.now() + 2000];
    const script = { type: "custom_tool_call", name: "exec", input: 'await tools.exec_command({cmd: "./deploy.sh"})' };
    const texts = [
      "Script failed\nWall time 0.1 seconds\nOutput:\n",
      "Script error:\nCommand blocked by PreToolUse hook: no",
    ];
    const reply = { type: "custom_tool_call_output", output: texts.map((text) => ({ type: "input_text", text })) };
    const records = [[from, script], [to, reply]].map(([time, payload]) =>
      JSON.stringify({ timestamp: new Date(time), payload: { call_id: "script", ...payload } })
    );
    const transcript_path = join(scratch(), "transcript.jsonl");
    Deno.writeTextFileSync(transcript_path, records.join("\n"));
    await session.send("Stop", { transcript_path });
    assert.equal((await session.shell("./deploy.sh")).denial === undefined, isTheSameCall);
  }
});
