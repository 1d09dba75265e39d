import assert from "node:assert/strict";
import * as fc from "fast-check";
import { targetOf } from "../../src/store/postgres/target.ts";
import { jumbledUrls } from "../support/postgres_urls.ts";
import { SEED } from "../support/random.ts";

const text = fc.string({ unit: "binary", minLength: 1 }).filter((value) => !value.includes("\0"));
const address = fc.record({
  host: fc.oneof(fc.domain(), fc.ipV4(), fc.ipV6(), fc.constant("/run/my sockets")),
  port: fc.integer({ min: 1, max: 65_535 }),
}, { noNullPrototype: true });

Deno.test("a URL gives back what was put in it, before the query or in it", async () => {
  const parts = fc.record({ user: text, password: text, dbname: text, addresses: fc.array(address, { minLength: 1 }) });
  await fc.assert(
    fc.property(parts, (given) => {
      const [user, password, dbname] = [given.user, given.password, given.dbname].map(encodeURIComponent);
      const written = ({ host, port }) => `${host.includes(":") ? `[${host}]` : encodeURIComponent(host)}:${port}`;
      const list = (name) => encodeURIComponent(given.addresses.map((one) => one[name]).join());
      const query = `user=${user}&password=${password}&dbname=${dbname}&host=${list("host")}&port=${list("port")}`;
      const urls = [
        `postgres://${user}:${password}@${given.addresses.map(written).join()}/${dbname}`,
        `postgresql://other:other@other:1/other?${query}`,
      ];
      for (const target of urls.map(targetOf)) {
        for (const name of Object.keys(given)) assert.deepEqual(target[name], given[name]);
      }
    }),
    { seed: SEED },
  );
});

Deno.test("any text is a target or a refusal that quotes no password", async () => {
  await fc.assert(
    fc.property(jumbledUrls, (url) => {
      try {
        assert(targetOf(url.replace("//", "//u:hunter")).addresses.length > 0);
      } catch (error) {
        assert.equal(error.code, "SETTINGS_INVALID");
        assert.doesNotMatch(error.message, /hunter/);
      }
    }),
    { seed: SEED, numRuns: 2000 },
  );
});

Deno.test("a parameter that cannot be honoured is refused by name", () => {
  const queries = [
    "sslmode=requir",
    "sslmode=",
    "sslMode=require",
    "ssl=1",
    "sslrootcert=system&sslmode=require",
    "sslrootcert=/etc/ca.crt",
    "sslcrl=/etc/ca.crl",
    "sslnegotiation=direct",
    "channel_binding=yes",
    "target_session_attrs=standby",
    "gssencmode=require",
    "hostaddr=192.0.2.1",
    "service=packr",
    "client_encoding=LATIN1",
    "connect_timeout=5s",
    "port=1,2",
    "port=65536",
    "host=",
    "options=-c%20a=b",
    "dbname=%zz",
    "constructor=1",
  ];
  for (const query of queries) {
    const message = new RegExp(`: ${query.split("=")[0]}\\b`);
    assert.throws(() => targetOf(`postgres://u@db.example/d?${query}`), { code: "SETTINGS_INVALID", message }, query);
  }
});
