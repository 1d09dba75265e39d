import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { runToEnd } from "../../scripts/driver/command.ts";
import { Postgres, toolPath } from "../../scripts/driver/postgres.ts";
import { runTool } from "../../scripts/project.ts";
import { serverAt } from "../../src/store/postgres/connection.ts";
import { parametersOf } from "../../src/store/postgres/url.ts";
import { jumbledUrls } from "../support/postgres_urls.ts";
import { launch, openWorkspace, scratch } from "../support/program.ts";
import { SEED } from "../support/random.ts";

/** A PQconninfoOption is six pointers and an int. Its name comes first, and its value fourth. */
const OPTION_BYTES = 56;
const VALUE_OFFSET = 24;

function parsedByLibpq({ PQconninfoParse, PQconninfoFree }, url) {
  const options = PQconninfoParse(new TextEncoder().encode(`${url}\0`), null);
  if (options === null) return "refused";
  const view = new Deno.UnsafePointerView(options);
  const parameters = new Map();
  for (let offset = 0; view.getPointer(offset); offset += OPTION_BYTES) {
    const [name, value] = [view.getPointer(offset), view.getPointer(offset + VALUE_OFFSET)];
    if (value) parameters.set(Deno.UnsafePointerView.getCString(name), Deno.UnsafePointerView.getCString(value));
  }
  PQconninfoFree(options);
  return parameters;
}

function parsedByUs(url) {
  try {
    const parameters = parametersOf(url);
    // libpq refuses an unknown name as it parses, and we do a step later.
    const known = /^(user|password|host|port|dbname|sslmode)$/;
    return parameters.keys().every((name) => known.test(name)) ? parameters : "refused";
  } catch (error) {
    assert.equal(error.code, "SETTINGS_INVALID");
    return "refused";
  }
}

Deno.test("a URL is split as libpq's own parser splits it", { ignore: Deno.build.os !== "linux" }, async () => {
  const libpq = Deno.dlopen("libpq.so.5", {
    PQconninfoParse: { parameters: ["buffer", "pointer"], result: "pointer" },
    PQconninfoFree: { parameters: ["pointer"], result: "void" },
  });
  // libpq passes on any bytes, and takes "/", "?" and "," as part of an IPv6 address. We refuse both.
  const urls = jumbledUrls.filter((url) => !/%[89a-f][\da-f]|\[[^\]]*[/?,]/i.test(url));
  await fc.assert(
    fc.property(urls, (url) => assert.deepEqual(parsedByUs(url), parsedByLibpq(libpq.symbols, url))),
    { seed: SEED, numRuns: 20_000 },
  );
  libpq.close();
});

const WHERE_AM_I = `select concat_ws(' ', current_user, current_database(), current_setting('port'),
  case when inet_server_addr() is null then 'socket' when ssl then 'tls' else 'plain' end,
  current_setting('work_mem'), nullif(current_setting('application_name'), 'psql')) as place
  from pg_stat_ssl where pid = pg_backend_pid()`;

async function placeByPsql(url) {
  const { code, stdout } = await runToEnd({ command: toolPath("psql"), args: ["-XAtw", "-c", WHERE_AM_I, url] });
  return code === 0 ? stdout.trim() : "refused";
}

async function placeByUs(url) {
  try {
    const client = await serverAt(url, 10_000).pool.acquire();
    const { rows } = await client.query(WHERE_AM_I).finally(() => client.end());
    return rows[0].place.replace(" packr-agent-mcp", "");
  } catch {
    return "refused";
  }
}

Deno.test("a URL leads where it leads psql", async (test) => {
  await using secure = await Postgres.create();
  await using readOnly = await Postgres.create();
  const path = (name) => join(secure.folder, name);
  const certificate = (name, ...more) =>
    runTool("openssl", [
      ...`req -x509 -newkey rsa:2048 -nodes -subj /CN=${name} -keyout ${name}.key -out ${name}.crt`.split(" "),
      ...more,
    ], secure.folder);
  const signed = "-CA ca.crt -CAkey ca.key -addext basicConstraints=CA:false".split(" ");
  await Promise.all([certificate("ca"), certificate("stranger")]);
  await certificate("server", ...signed, "-addext", "subjectAltName=DNS:localhost");
  await certificate("by_certificate", ...signed);
  await runTool(
    "openssl",
    "pkey -in by_certificate.key -aes256 -passout pass:word -out locked.key".split(" "),
    secure.folder,
  );
  const rules = [
    "local all all scram-sha-256",
    "hostssl all by_certificate 127.0.0.1/32 cert",
    "host all trusted 127.0.0.1/32 trust",
    "host all cleartext 127.0.0.1/32 password",
    "hostnossl all tls_only 127.0.0.1/32 reject",
    "hostssl all plain_only 127.0.0.1/32 reject",
    "host all all 127.0.0.1/32 scram-sha-256",
  ];
  Deno.writeTextFileSync(join(secure.data, "pg_hba.conf"), rules.join("\n"));
  await Promise.all([
    readOnly.start("default_transaction_read_only=on"),
    secure.start(
      "ssl=on",
      `ssl_ca_file=${path("ca.crt")}`,
      `ssl_cert_file=${path("server.crt")}`,
      `ssl_key_file=${secure.own(path("server.key"))}`,
      `unix_socket_directories=${secure.folder}`,
    ),
  ]);
  for (const role of ["by_certificate", "trusted", "cleartext", "tls_only", "plain_only"]) {
    await secure.query(`create role ${role} login password 'a+b#c'`);
  }
  await secure.query("create database other");

  using silent = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const [port, readOnlyPort] = [secure, readOnly].map(({ url }) => new URL(url).port);
  const [main, replica, mute] = [port, readOnlyPort, silent.addr.port].map((number) => `127.0.0.1:${number}`);
  const [socket, deadSocket] = [secure, readOnly].map(({ folder }) => `${encodeURIComponent(folder)}:${port}`);
  const at = (hosts, query = "") => `${secure.url.replace(main, hosts)}?${query}`;
  const as = (role, query = "") => `postgres://${role}:a+b#c@${main}/postgres?${query}`;
  const [named, ca, stranger] = [
    `localhost:${port}`,
    ...["ca", "stranger"].map((name) => `sslrootcert=${path(name)}.crt`),
  ];
  const ownCertificate = `sslmode=require&sslcert=${path("by_certificate.crt")}`;

  const cases = [
    [at(main), "tls"],
    [at(main, "dbname=other"), "other"],
    [at(main, "application_name=a+b&options=-c%20work_mem%3D7MB"), "7MB a+b"],
    [at(main, "sslmode=disable"), "plain"],
    [at(main, "sslmode=allow"), "plain"],
    [at(main, "sslmode=requir"), "refused"],
    [at(main, "ssl=true"), "tls"],
    [at(replica), "plain"],
    [at(replica, "sslmode=require"), "refused"],
    [as("tls_only", "sslmode=allow"), "tls"],
    [as("tls_only", "sslmode=disable"), "refused"],
    [as("plain_only", "sslmode=prefer"), "plain"],
    [at(named, `sslmode=verify-full&${ca}`), "tls"],
    [at(main, `sslmode=verify-full&${ca}`), "refused"],
    [at(main, `sslmode=verify-ca&${ca}`), "tls"],
    [at(main, `sslmode=require&${ca}`), "tls"],
    [at(main, `sslmode=require&${stranger}`), "refused"],
    [at(main, `sslmode=verify-ca&${stranger}`), "refused"],
    [at(named, `sslmode=verify-full&${stranger}`), "refused"],
    [at(named, "sslmode=verify-full"), "refused"],
    [as("by_certificate", `${ownCertificate}&sslkey=${path("by_certificate.key")}`), "tls"],
    [as("by_certificate", `${ownCertificate}&sslkey=${path("locked.key")}&sslpassword=word`), "tls"],
    [as("by_certificate", "sslmode=require"), "refused"],
    [at(main, "channel_binding=require"), "tls"],
    [at(main, "channel_binding=disable"), "tls"],
    [at(main, "channel_binding=require&sslmode=disable"), "refused"],
    [as("trusted"), "tls"],
    [as("trusted", "channel_binding=require"), "refused"],
    [as("cleartext"), "tls"],
    [as("cleartext", "channel_binding=require"), "refused"],
    [at(`${replica},${main}`), readOnlyPort],
    [at(`${replica},${main}`, "target_session_attrs=read-write"), port],
    [at(`${replica},${main}`, "target_session_attrs=primary"), readOnlyPort],
    [at(replica, "target_session_attrs=read-write"), "refused"],
    [at(`${replica},${main}`, "user=trusted"), "refused"],
    [at(`${deadSocket},${main}`), "tls"],
    [at(`${mute},${main}`, "connect_timeout=2"), "tls"],
    [at(socket, "sslmode=require"), "socket"],
    [at("", `host=${secure.folder}&port=${port}`), "socket"],
  ];
  await test.step("with each parameter", async () => {
    const differences = [];
    for (const [url, expected] of cases) {
      const [ours, theirs] = await Promise.all([placeByUs(url), placeByPsql(url)]);
      if (ours !== theirs || !ours.includes(expected)) differences.push({ url, expected, ours, theirs });
    }
    assert.deepEqual(differences, []);
  });

  {
    await using session = await openWorkspace(scratch(), "--settings", secure.settings("w"));
    await session.call("missions");
  }
  const status = async (url, env) => {
    const { command, args } = launch("status", "--workspace", scratch(), "--settings", secure.settings("w", url));
    const { stderr } = await new Deno.Command(command, { args, env }).output();
    return new TextDecoder().decode(stderr);
  };

  // psql knows this value from version 16 on.
  await test.step("sslrootcert=system trusts the machine's authorities, and checks the name", async () => {
    const trusting = (name) => ({ SSL_CERT_FILE: path(name) });
    assert.equal(await status(at(named, "sslrootcert=system"), trusting("ca.crt")), "");
    assert.match(await status(at(main, "sslrootcert=system"), trusting("ca.crt")), /^STORE_UNAVAILABLE/);
    assert.match(await status(at(named, "sslrootcert=system"), trusting("stranger.crt")), /^STORE_UNAVAILABLE/);
  });

  await test.step("the program uses a socket, and no PG variable", async () => {
    const env = { PGOPTIONS: "-c nonsense=1", PGSSLNEGOTIATION: "direct", PGPASSWORD: "a+b#c", PGREPLICATION: "true" };
    assert.equal(await status(at(socket), env), "");
    assert.match(await status(`postgres://cleartext@${main}/postgres`, env), /^STORE_UNAVAILABLE.*password/);
  });
});
