import assert from "node:assert/strict";
import * as fc from "fast-check";
import { meantArguments } from "../../src/tools/arguments.ts";
import { LISTED_TOOLS } from "../../src/tools/listed_tools.ts";
import { GROUPS } from "../../src/toolsets/groups.ts";
import { SEED } from "../support/random.ts";

const INPUTS = new Map(Object.values(GROUPS).flat().map(({ name, input }) => [name, input]));
const SCHEMAS = new Map(LISTED_TOOLS.map(({ name, inputSchema }) => [name, inputSchema]));
const read = (tool, sent) => meantArguments(INPUTS.get(tool), SCHEMAS.get(tool), sent);
const problemsAt = (tool, sent, key) =>
  (read(tool, sent).parsed.error?.issues ?? []).filter(({ path }) => path[0] === key);

/** Each top-level argument of each tool. */
const ARGUMENTS = LISTED_TOOLS.flatMap(({ name, inputSchema: { properties = {}, required = [] } }) =>
  Object.entries(properties).map(([key, schema]) => ({ tool: name, key, schema, optional: !required.includes(key) }))
);

Deno.test("no tool refuses an optional argument that is left empty, and none takes a required one as absent", () => {
  assert(ARGUMENTS.length > 200);
  for (const { tool, key, optional } of ARGUMENTS) {
    for (const empty of ["", "  ", [], {}, [""]]) {
      const sent = { [key]: empty };
      if (optional) assert.deepEqual(problemsAt(tool, sent, key), [], `${tool} ${JSON.stringify(sent)}`);
      else assert(key in read(tool, sent).args, `${tool} ${JSON.stringify(sent)}`);
    }
  }
});

Deno.test("every tool takes each type in the forms that models send", () => {
  const formsFor = ({ type, enum: choices, items }) => {
    if (choices) return choices.map((choice) => [` ${choice.toUpperCase().replace("_", " ")}`, choice]);
    if (items?.type === "string") return [["one", ["one"]], [7, ["7"]], ["['a', 'b']", ["a", "b"]], ["[7]", ["7"]]];
    return {
      string: [[413, "413"], [3.12, "3.12"], [["one"], "one"]],
      boolean: [["True", true], ["false", false], ["No", false], [1, true], ["0", false]],
      integer: [["1", 1], ["+1", 1], ["01", 1]],
      number: [["0.5", 0.5], [".5", 0.5]],
    }[type] ?? [];
  };
  for (const { tool, key, schema } of ARGUMENTS) {
    for (const [sent, meant] of formsFor(schema)) {
      assert.deepEqual(read(tool, { [key]: sent }).args[key], meant, `${tool} ${key} ${JSON.stringify(sent)}`);
    }
  }
});

Deno.test("slips are mended at any depth, and one after another", () => {
  const begin = { id: 1, kind: "Begin", fact: "", value: "", evidence: "", outcome: "", at: "", action: "" };
  const cases = [
    ["record", { mission_id: 7, revision: "0", events: begin }, {
      mission_id: "7",
      revision: 0,
      events: [{ id: "1", kind: "begin" }],
    }],
    ["leave_note", { summary: "s", tags: "a, b c,\nd," }, { summary: "s", tags: ["a", "b c", "d"] }],
    ["leave_note", { summary: "s", tags: ["a", "", null, 2] }, { summary: "s", tags: ["a", "2"] }],
    ["submit_synthesis", { session_id: "s", agrees: "yes", proposed_conditions: "Test, then ship" }, {
      session_id: "s",
      agrees: true,
      proposed_conditions: ["Test, then ship"],
    }],
    ["task", { action: "list", cursor: "", state: "null" }, { action: "list" }],
    ["outcome_event", { outcome_type: "test-passed", detail: 3 }, { outcome_type: "test_passed", detail: "3" }],
  ];
  for (const [tool, sent, meant] of cases) assert.deepEqual(read(tool, sent).parsed.data, meant, JSON.stringify(sent));
  const { bindings } = read("template", { bindings: { a: "x, y", b: '["z"]' } }).args;
  assert.deepEqual(bindings, { a: ["x", "y"], b: ["z"] });
});

Deno.test("what could mean two things stays refused", () => {
  const cases = [
    ["leave_note", "summary", [true, 2 ** 60, ["a", "b"], { text: "a" }, ""]],
    ["leave_note", "tags", ['["a", "b"', "[a, b]", ",", true]],
    ["knowledge", "dry_run", ["maybe", 2, [[true]]]],
    ["knowledge", "limit", ["ten", "1,000", "0x10", 0, true]],
    ["task", "reviewer", ["none", "human"]],
    ["template", "instructions", [["a", ""]]],
  ];
  for (const [tool, key, values] of cases) {
    for (const value of values) assert.notDeepEqual(problemsAt(tool, { [key]: value }, key), [], JSON.stringify(value));
  }
});

Deno.test("a valid value keeps its meaning, whatever is mended beside it", async () => {
  const tricky = fc.constantFrom("", " ", "null", "a,b", "413", "True", "['a']", '["a"]');
  const text = fc.oneof(tricky, fc.string());
  const tags = fc.array(text.filter((tag) => tag.trim() !== ""), { maxLength: 3 });
  await fc.assert(
    fc.asyncProperty(fc.record({ details: text, query: text, tags }), (valid) => {
      const { data } = read("knowledge", { ...valid, action: "Update", status: "", limit: "+2" }).parsed;
      assert.deepEqual(data, { ...valid, action: "update", limit: 2 });
    }),
    { seed: SEED },
  );
});
