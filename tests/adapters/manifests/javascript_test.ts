import { reads } from "./reading.ts";

reads("an alias is recorded as the package that it stands for", {
  "package.json": {
    workspaces: ["k"],
    dependencies: { a: "npm:@s/real@^2", b: "npm:kit", c: "workspace:kit@^", d: "workspace:1.x", kit: "me/kit#v1" },
  },
  "k/package.json": { name: "kit" },
}, {
  dependencies: [
    ". @s/real runtime ^2",
    ". d runtime workspace:1.x",
    ". kit runtime",
    ". kit runtime me/kit#v1",
    ". kit runtime workspace:^",
  ],
  edges: [". k member", ". k runtime"],
  warnings: ["package.json: Not resolved: the folder of d"],
});

reads("pnpm's catalogs give members their versions, as text", {
  "pnpm-workspace.yaml": "packages: [a]\ncatalog: {x: 1.10}\ncatalogs: {old: {y: 'npm:z@1'}}",
  "a/package.json": { dependencies: { x: "catalog:", y: "catalog:old", w: "catalog:" } },
}, {
  dependencies: [
    ". x catalog:default 1.10",
    ". y catalog:old npm:z@1",
    "a w runtime catalog:",
    "a x runtime 1.10",
    "a z runtime 1",
  ],
  edges: [". a member"],
  warnings: ["a/package.json: Not resolved: the version of w"],
});

reads("Bun's catalogs and npm's overrides are read", {
  "package.json": { workspaces: { packages: ["a"], catalog: { x: "^3" } }, overrides: { p: { ".": "1", q: "2" } } },
  "a/package.json": { dependencies: { x: "catalog:" } },
}, {
  dependencies: [". p override 1", ". p>q override 2", ". x catalog:default ^3", "a x runtime ^3"],
  edges: [". a member"],
});

reads("in pnpm an exclusion wins wherever it stands, and covers its own folder", {
  "pnpm-workspace.yaml": "packages: ['!**/test/**', './p/**/']",
  ...Object.fromEntries(["p", "p/a/b", "p/test", "p/a/test/c", "q"].map((folder) => [`${folder}/package.json`, {}])),
}, { edges: [". p member", ". p/a/b member"] });

reads("a recent pnpm links a plain range only where an override says so", {
  "pnpm-workspace.yaml": "packages: [a, b]\noverrides: {b: 'workspace:*'}",
  "package.json": { packageManager: "pnpm@10.1.0", dependencies: { a: "1", b: "1" } },
  "a/package.json": { name: "a" },
  "b/package.json": { name: "b" },
}, {
  dependencies: [". a runtime 1", ". b override workspace:*", ". b runtime 1"],
  edges: [". a member", ". b member", ". b runtime"],
});

reads("Deno's import map may be a file of its own", {
  "deno.json": { importMap: "maps/main.json" },
  "maps/main.json": { imports: { h: "npm:preact/hooks", l: "../lib/mod.ts" } },
  "lib/deno.json": {},
}, { dependencies: [". preact runtime", ". l runtime ../lib/mod.ts"], edges: [". lib runtime"] });
