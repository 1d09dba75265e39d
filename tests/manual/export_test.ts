import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { connect } from "../../scripts/driver/client.ts";
import { PROJECT_ROOT } from "../../scripts/project.ts";
import { STREAM_KINDS } from "../../src/workspace/stream_kinds.ts";
import { launch, refusal, scratch } from "../support/program.ts";
import { teamWorkspace } from "../support/report.ts";
import { writeFiles } from "../support/simulated_host.ts";
import { blocksOf, terminal } from "./examples.ts";
import { LINE_FIELDS, LISTED, STREAMS, unlistedFields } from "./export_schema.ts";

const PAGE = "docs/reference/export.md";
const EXPORT = "packr-agent-mcp journal export --workspace /srv/project";

const EVENT_TYPES = {
  mission: ["src/domain/missions/events.ts", "MissionEvent"],
  operation: ["src/domain/operations/events.ts", "OperationEvent"],
  agent: ["src/workflows/agents/agent_stream.ts", "AgentEvent"],
  review: ["src/domain/governance/review.ts", "ReviewEvent"],
  note: ["src/domain/knowledge/events.ts", "NoteEvent"],
  check: ["src/domain/checks/runs.ts", "Run"],
  gate: ["src/domain/checks/send_backs.ts", "SendBackEvent"],
  redaction: ["src/store/redactions.ts", "RedactionEvent"],
};

/** Gives the names of export_schema.ts, from a type. */
const FIELDS_OF_TYPE = `
type Mark<T> = undefined extends T ? "?" : "";
type Fields<T, S extends string, Owner extends string> =
  T extends readonly (infer Item)[] ? Fields<Item, S, Owner>
  : T extends object ? string extends keyof T ? never
    : { [K in keyof T & string]: \`\${S} \${Owner}.\${K}\${Mark<T[K]>}\` | Fields<T[K], S, \`object \${K}\`> }[keyof T & string]
  : never;
type EventFields<E, S extends string> = E extends { kind: infer K extends string } ? Fields<E, S, \`event \${K}\`> : never;
`;

function reader() {
  const opened = terminal();
  writeFiles(opened.folder, { "verify.mjs": blocksOf(PAGE, "js")[0] });
  return opened;
}

Deno.test("the export's example prints what the page shows, and its chain verifies", async () => {
  await reader().follow(blocksOf(PAGE, "console").join(""));
});

// No story plays every event, so the compiler is asked too. Its message names the fields that differ.
Deno.test("the page lists exactly the streams, events and fields that the program's types have", async () => {
  assert.deepEqual(STREAMS, STREAM_KINDS.map(({ name }) => name));
  const stored = STREAMS.map((stream) => {
    const [path, name] = EVENT_TYPES[stream];
    return `EventFields<import("${pathToFileURL(join(PROJECT_ROOT, path))}").${name}, "${stream}">`;
  });
  const folder = scratch();
  writeFiles(folder, {
    "compare.ts": `${FIELDS_OF_TYPE}
      type Stored = ${stored.join(" | ")};
      type Listed = ${[...LISTED].map((field) => JSON.stringify(field)).join(" | ")};
      export const notOnThePage: Record<Exclude<Stored, Listed>, true> = {};
      export const notInTheProgram: Record<Exclude<Listed, Stored>, true> = {};`,
  });
  const args = ["check", "--config", join(PROJECT_ROOT, "deno.json"), join(folder, "compare.ts")];
  const { code, stderr } = await new Deno.Command(Deno.execPath(), { args }).output();
  assert.equal(code, 0, new TextDecoder().decode(stderr));
});

Deno.test("a team's export has only listed fields, and the page's script tells a redaction from an edit", async () => {
  const { folder, where, type } = reader();
  await teamWorkspace(where, (text) => `${text} é\u202e"`);
  writeFiles(folder, { "leaked.txt": "quarterly" });
  await type("packr-agent-mcp journal redact --text-file leaked.txt --workspace /srv/project");
  const lines = (await type(`${EXPORT} | tee whole.jsonl`)).trim().split("\n").map((line) => JSON.parse(line));

  assert.deepEqual(new Set(lines.map(({ kind }) => kind)), new Set(STREAMS));
  for (const line of lines) assert.deepEqual(Object.keys(line), LINE_FIELDS);
  assert.deepEqual(unlistedFields(lines), []);
  const added = { kind: "mission", event: { kind: "cancel", actor: { colour: "red" } } };
  assert.deepEqual(unlistedFields([added]), ["mission object actor.colour"]);

  assert.match(await type("node verify.mjs whole.jsonl"), new RegExp(`Events: ${lines.length}. Redacted: [1-9]`));
  for (const edit of ["s/Corrected it/Broke it/", "2d"]) {
    const verdict = await type(`sed '${edit}' whole.jsonl > edited.jsonl; node verify.mjs edited.jsonl`);
    assert.match(verdict, /Error: The chain of \w+ ".*" breaks at position \d/);
  }
});

Deno.test("an export holds the secrets that the page says it does, and not the others", async () => {
  const { where, type } = reader();
  await using agent = await connect(launch(...where));
  const { client_session_id: proof } = await agent.call("onboard", { name: "careless" });
  await agent.call("task", { action: "start", title: "Log in", details: `With hunter2-4711 and ${proof}` });
  const exported = await type(EXPORT);
  assert(exported.includes("With hunter2-4711 and [proof withheld]"));
  assert(!exported.includes(proof));

  await refusal(agent, "task", { action: "add", title: "Named badly", mission_id: proof }, "INVALID_ARGUMENTS");
  assert(!(await type(EXPORT)).includes(proof));
});
