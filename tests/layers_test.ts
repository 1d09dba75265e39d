import assert from "node:assert/strict";
import { join } from "node:path";
import { writePrivate } from "../scripts/driver/site.ts";
import { PROJECT_ROOT } from "../scripts/project.ts";
import { filesBelow } from "../src/platform/files.ts";
import { layoutFaults } from "./support/layers.ts";
import { packagesLoadedWith, readModuleGraph } from "./support/module_graph.ts";
import { program, scratch } from "./support/program.ts";

const DOMAINS = ["missions", "checks", "once", "sessions", "operations", "agents", "governance", "knowledge"];
const ADAPTERS = [
  "gape",
  "junit",
  "integration",
  "headless",
  "models",
  "proposals",
  "runners",
  "scripts",
  "shell",
  "starts",
  "test_files",
  "tree",
];

/** A new folder of src/, src/domain or src/adapters needs a place here. */
const LAYOUT = {
  floors: [
    ["cli", "mcp", "hooks"],
    ["toolsets", "workflows", "report", "workspace", "install"],
    [...DOMAINS.map((name) => `domain/${name}`), ...ADAPTERS.map((name) => `adapters/${name}`), "hosts"],
    ["config", "tools", "store", "platform"],
  ],
  reserved: ["adapters/models"],
};

const source = await readModuleGraph();

Deno.test("the source keeps to its layout", () => {
  assert.deepEqual(layoutFaults(source, LAYOUT), []);
});

/** A sound graph with one file in each folder, and these imports planted in it. Both ends of an import exist. */
function graphWith(...imports) {
  const graph = new Map(LAYOUT.floors.flat().map((folder) => [`src/${folder}/a.ts`, []]));
  for (const [from, target] of imports) {
    if (!target.startsWith("npm:") && !graph.has(target)) graph.set(target, []);
    graph.set(from, [...graph.get(from) ?? [], { target, kind: "eager" }]);
  }
  return graph;
}

const faultsOf = (...imports) => layoutFaults(graphWith(...imports), LAYOUT);

Deno.test("an import may point down or along a floor, and never up", () => {
  const folders = LAYOUT.floors.flatMap((names, depth) => names.map((name) => ({ file: `src/${name}/a.ts`, depth })));
  for (const from of folders) {
    for (const to of folders.filter(({ depth }) => depth !== from.depth)) {
      const expected = to.depth < from.depth ? [`upward: ${from.file} imports ${to.file}`] : [];
      assert.deepEqual(faultsOf([from.file, to.file]), expected);
    }
  }
  assert.deepEqual(faultsOf(["src/cli/a.ts", "src/mcp/a.ts"]), []);
});

Deno.test("a cycle between files is a fault", () => {
  const [a, b, c] = ["src/store/a.ts", "src/store/b.ts", "src/store/c.ts"];
  assert.deepEqual(faultsOf([a, b], [b, c], [a, c]), []);
  assert.deepEqual(faultsOf([a, b], [b, c], [c, a]), [`file cycle: ${a}, ${b}, ${c}`]);
});

Deno.test("a cycle between sibling folders is a fault at any depth, though no file is in a cycle", () => {
  for (const [one, other] of [["src/config/", "src/tools/"], ["src/cli/x/one/", "src/cli/x/other/"]]) {
    assert.deepEqual(faultsOf([`${one}a.ts`, `${other}deep/a.ts`], [`${other}b.ts`, `${one}b.ts`]), [
      `folder cycle: ${one}, ${other}`,
    ]);
  }
  assert.deepEqual(
    faultsOf(["src/cli/x/a.ts", "src/cli/a.ts"], ["src/cli/a.ts", "src/cli/y/a.ts"], [
      "src/cli/y/b.ts",
      "src/cli/x/b.ts",
    ]),
    ["folder cycle: src/cli/a.ts, src/cli/x/, src/cli/y/"],
  );
});

Deno.test("an import between two domains is a fault", () => {
  assert.deepEqual(faultsOf(["src/domain/missions/a.ts", "src/domain/agents/a.ts"]), [
    "between domains: src/domain/missions/a.ts imports src/domain/agents/a.ts",
  ]);
});

Deno.test("a file outside the known folders is a fault", () => {
  for (
    const file of ["src/app/a.ts", "src/domain/misc/a.ts", "src/adapters/misc/a.ts", "src/domain/a.ts", "src/a.ts"]
  ) {
    assert.deepEqual(faultsOf([file, "src/platform/a.ts"]), [`unknown folder: ${file} is on no floor`]);
  }
});

Deno.test("a listed folder or file that does not exist is a fault", () => {
  const graph = graphWith();
  graph.delete("src/report/a.ts");
  assert.deepEqual(layoutFaults(graph, LAYOUT), ["missing: the layout lists src/report"]);
  assert.throws(() => packagesLoadedWith(source, ["src/cli/gone.ts"]), /src\/cli\/gone.ts does not exist/);
});

Deno.test("Deno's graph shows faults in type imports, dynamic imports and files that nothing imports", async () => {
  const root = scratch();
  const files = {
    "main.ts": "",
    "scripts/tool.ts": "",
    "src/cli/a.ts": "export type A = 1;",
    "src/mcp/sdk.ts": 'import "@modelcontextprotocol/sdk/types.js";',
    "src/store/dynamic.ts": 'await import("../cli/a.ts");',
    "src/store/lost.ts": 'import "./gone.ts"; import "../../scripts/tool.ts";',
    "src/store/sdk.ts": 'import type { Tool } from "@modelcontextprotocol/sdk/types.js";',
    "src/store/typed.ts": 'import type { A } from "../cli/a.ts";',
  };
  for (const [path, text] of Object.entries(files)) writePrivate(join(root, path), text);
  const faults = layoutFaults(await readModuleGraph(root), { floors: [["cli", "mcp"], ["store"]], reserved: [] });
  assert.deepEqual(faults.sort(), [
    "SDK outside src/mcp: src/store/sdk.ts imports npm:@modelcontextprotocol/sdk",
    "missing: src/store/lost.ts imports src/store/gone.ts",
    "outside src: src/store/lost.ts imports scripts/tool.ts",
    "upward: src/store/dynamic.ts imports src/cli/a.ts",
    "upward: src/store/typed.ts imports src/cli/a.ts",
  ]);
});

Deno.test("a hook loads neither the SDK nor a schema, and SQLite's users never load the PostgreSQL driver", () => {
  const heavyPackagesOf = (...files) => {
    const loaded = packagesLoadedWith(source, ["main.ts", "src/cli/run.ts", "src/store/sqlite/store.ts", ...files]);
    return ["@modelcontextprotocol/sdk", "zod", "pg"].filter((name) => loaded.has(name));
  };
  assert.deepEqual(heavyPackagesOf("src/cli/commands/hook.ts", "src/workflows/attention/unfinished_work.ts"), []);
  assert(!packagesLoadedWith(source, ["main.ts", "src/cli/commands/hook.ts"]).has("unbash"));
  assert(!packagesLoadedWith(source, ["main.ts", "src/cli/commands/report.ts"]).has("preact"));
  assert.deepEqual(heavyPackagesOf("src/mcp/server.ts", "src/toolsets/toolbox.ts", "src/toolsets/runner.ts"), [
    "@modelcontextprotocol/sdk",
    "zod",
  ]);
  assert.deepEqual(heavyPackagesOf("src/store/postgres/store.ts"), ["pg"]);
});

// Each of these takes Deno longer to load than a hook may take in all.
Deno.test("a hook before a call loads neither node:crypto nor node:fs, and one after it no node:fs", () => {
  const builtInsOf = (...files) => {
    const loaded = new Set(files);
    for (const file of loaded) {
      for (const { target, kind } of source.get(file) ?? []) if (kind === "eager") loaded.add(target);
    }
    return ["node:crypto", "node:fs"].filter((name) => loaded.has(name));
  };
  const before = ["main.ts", "src/cli/commands/hook.ts"];
  assert.deepEqual(builtInsOf(...before), []);
  const after = ["src/hooks/after_tool.ts", "src/workflows/agents/host_sessions.ts", "src/workspace/workspace.ts"];
  assert.deepEqual(builtInsOf(...before, ...after, "src/store/sqlite/store.ts", "src/workspace/stream_kinds.ts"), [
    "node:crypto",
  ]);
});

// The minifier inlines a `using` whose variable is used once, and the resource is then never closed.
Deno.test("every `using` of the source survives in the bundle", () => {
  const count = (path) => Deno.readTextFileSync(path).match(/\busing [\w$]+ ?=/g)?.length ?? 0;
  const inSource = filesBelow(join(PROJECT_ROOT, "src")).reduce(
    (sum, file) => sum + count(join(PROJECT_ROOT, "src", file)),
    0,
  );
  assert.equal(count(program()), inSource);
});
