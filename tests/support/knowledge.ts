import assert from "node:assert/strict";
import * as fc from "fast-check";
import { agentOn } from "./governance.ts";
import { allPages } from "./missions.ts";
import { refusal } from "./program.ts";
import { SEED } from "./random.ts";

const FINDS = {
  "foo-bar": "Pass the foo-bar flag",
  '"unclosed': "An unclosed quote breaks it",
  "C++": "The C++ build is slow",
  "c#": "The C# build is fast",
  "a AND": "Use a AND b together",
  "naïve": "The naive way fails",
  "cafe": "Le CAFÉ est fermé",
  "migrating databases": "The database migration timed out",
  "数据": "我们的数据库连接超时了",
  "猫": "吾輩は猫である",
  "データベース": "本番のﾃﾞｰﾀﾍﾞｰｽが遅い",
  "서버": "서버가 느립니다",
  "ข้อมูล": "ฐานข้อมูลช้ามาก",
  "ПРИВЕТ": "привет, мир",
  "NEAR(x, y) col:val*": "NEAR x y col val",
  "nul\0byte \ud800": "One nul\0byte, one half pair \ud800",
};

const NAMES = {
  camel: "getUserById is slow",
  spaced: "We get user by id twice",
  snake: "get_user_by_id is gone",
  acronym: "XMLHttpRequest leaks in parseURLs",
  joined: "useGitHubToken needs utf8Decoder",
  plain: "github and javascript",
  whole: "Renew auth daily, as the long runbook of the platform says somewhere near its end",
  part: "checkAuth hangs",
  start: "Authentication, authentication",
  numbers: "Status 4130 since 730e4051c2aa9b07 in ÜberGröße",
};

/** A query and its notes in order. The order within a nested list is left to the engine's ranking. */
const NAME_SEARCHES = [
  ["getUserById", ["camel", ["spaced", "snake"]]],
  ["GetUserByID", ["camel", ["spaced", "snake"]]],
  ["get user by id", [["spaced", "snake"], "camel"]],
  ["get-user.by_id", [["spaced", "snake"], "camel"]],
  ["getuserbyid", ["camel"]],
  ["getUserByName", []],
  ["http requests", ["acronym"]],
  ["xml url", ["acronym"]],
  ["HttpReq", ["acronym"]],
  ["github", ["plain", "joined"]],
  ["JavaScript", ["plain"]],
  ["utf8 decoding", ["joined"]],
  ["auth", ["whole", "part", "start"]],
  ["authenticati", ["start"]],
  ["au", []],
  ["thentication", []],
  ["zebra decoder", ["joined"]],
  ["zebra authent", ["start"]],
  ["413", []],
  ["730e405", ["numbers"]],
  ["grosse", ["numbers"]],
];

async function checkNames(agent) {
  const nameOf = new Map();
  for (const [name, summary] of Object.entries(NAMES)) {
    nameOf.set((await agent.call("leave_note", { summary, tags: ["kit"] })).note_id, name);
  }
  const search = async (query, limit) => {
    const { discoveries } = await agent.call("search_knowledge_graph", { query, limit, tags: ["kit"] });
    return discoveries.map(({ discovery_id }) => nameOf.get(discovery_id));
  };
  for (const [query, expected] of NAME_SEARCHES) {
    const found = await search(query);
    const grouped = expected.map((one) => Array.isArray(one) ? new Set(found.splice(0, one.length)) : found.shift());
    assert.deepEqual([...grouped, ...found], expected.map((one) => Array.isArray(one) ? new Set(one) : one), query);
  }
  assert.deepEqual([await search("auth", 1), await search("auth", 2)], [["whole"], ["whole", "part"]]);

  // The most parts and starts that a note and a query can give.
  const [humps] = await fc.sample(fc.stringMatching(/^(([a-z][A-Z]){31} ){158}$/), { seed: SEED, numRuns: 1 });
  const { discovery_id } = await agent.call("knowledge", { action: "store", summary: "Humps", details: humps });
  const { discoveries } = await agent.call("search_knowledge_graph", { query: humps.slice(0, 63 * 31) });
  assert.deepEqual(discoveries.map((one) => one.discovery_id), [discovery_id]);
  const partly = await agent.call("search_knowledge_graph", { query: `zebra ${humps.slice(0, 63 * 31)}` });
  assert.deepEqual([partly.matched, partly.discoveries[0].discovery_id], ["some_words", discovery_id]);
}

/** With no note that has every word, rare words count for most, and as much inside a name as on their own. */
async function checkSomeWords(agent) {
  const leave = async (summary) => (await agent.call("leave_note", { summary })).note_id;
  const first = async (query) => (await agent.call("search_knowledge_graph", { query })).discoveries[0].discovery_id;
  const both = await leave("The walrus cache is stale");
  for (let count = 0; count < 3; count++) await leave(`Walrus tusks ${count}`);
  for (let count = 0; count < 3; count++) await leave(`Cache sizes ${count}`);
  // The only note with the word inside a name, which must not make the word seem rare there.
  await leave("feedWalrus");
  assert.equal(await first("walrus cache zebra"), both);
  const rare = await leave("Narwhal sightings were logged");
  await leave("Walrus, walrus and more");
  assert.equal(await first("narwhal walrus zebra"), rare);
}

/** What search and notes must do on every engine. */
export async function checkKnowledge(session) {
  const agent = await agentOn(session, "ada");
  const search = async (query, filters) =>
    (await agent.call("search_knowledge_graph", { query, ...filters })).discoveries.map((one) => one.discovery_id);
  const ids = [];
  for (const summary of Object.values(FINDS)) ids.push((await agent.call("leave_note", { summary })).note_id);
  for (const [index, query] of Object.keys(FINDS).entries()) assert.deepEqual(await search(query), [ids[index]], query);
  assert.deepEqual(await search("why my migration hangs"), [ids[7]]);
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: "binary" }), fc.string(), (a, b) => search(a + b).then(Array.isArray)),
    { seed: SEED, numRuns: 60 },
  );

  const knowledge = (action, args) => agent.call("knowledge", { action, ...args });
  const store = async (args) => (await knowledge("store", args)).discovery_id;
  const old = await store({ summary: "Redis eviction drops sessions", tags: ["Ops team"], discovery_type: "bug" });
  const aside = await store({
    summary: "Weekly report",
    details: "It mentions eviction once, among many other words",
    response_to: old,
  });
  assert.deepEqual(await search("eviction"), [old, aside]);
  assert.deepEqual([await search("eviction", { tags: ["ops team"] }), await search("eviction", { tags: ["ops"] })], [[
    old,
  ], []]);
  assert.deepEqual(await search("", { discovery_type: "bug" }), [old]);
  const again = await knowledge("store", { summary: "Redis eviction drops user sessions", supersedes: old });
  assert.deepEqual(again.similar.map(({ discovery_id }) => discovery_id), [old]);

  await knowledge("update", { discovery_id: aside, details: "Rewritten" });
  assert.deepEqual([await search("mentions"), await search("rewritten")], [[], [aside]]);
  const { discovery, versions } = await knowledge("details", { discovery_id: aside });
  assert.deepEqual([discovery.version, discovery.author.name, discovery.links.response_to], [2, "ada", old]);
  assert.match(versions[0].details, /mentions eviction/);
  await refusal(agent, "knowledge", { action: "store", summary: "x", response_to: "gone" }, "DISCOVERY_NOT_FOUND");

  assert.deepEqual((await knowledge("cleanup", { dry_run: true })).archived, [old]);
  assert.deepEqual([(await knowledge("cleanup")).archived, (await knowledge("cleanup")).archived], [[old], []]);
  assert.deepEqual([await search("redis"), await search("redis", { status: "archived" })], [[again.discovery_id], [
    old,
  ]]);
  const listed = await allPages(agent, "knowledge", { action: "list", limit: 5 }, "discoveries");
  assert.deepEqual(listed.map(({ discovery_id }) => discovery_id), [...ids, aside, again.discovery_id].reverse());

  await checkNames(agent);
  await checkSomeWords(agent);

  await refusal(agent, "knowledge", { action: "store", summary: "😀".repeat(2990) }, "INVALID_ARGUMENTS");
  const largest = await store({ summary: "大".repeat(3000), details: "文".repeat(10_000) });
  assert.equal(
    (await allPages(agent, "knowledge", { action: "details", discovery_id: largest }, "versions")).length,
    1,
  );
}
