import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import * as fc from "fast-check";
import { writePrivate } from "../../scripts/driver/site.ts";
import { differences } from "../../src/adapters/gape/comparison.ts";
import { cyclesOf } from "../../src/adapters/gape/cycles.ts";
import { ScanTimer } from "../../src/adapters/gape/scan_timer.ts";
import { scan } from "../../src/adapters/gape/scan.ts";
import { scratch } from "../support/program.ts";
import { SEED } from "../support/random.ts";

function scanned(files) {
  const root = scratch();
  for (const [path, content] of Object.entries(files)) writePrivate(join(root, path), content);
  return scan(root);
}

const READINGS = {
  npm: [
    {
      "package.json": '{"workspaces":["a","b"]}',
      "a/package.json": '{"name":"a","devDependencies":{"b":"*"}}',
      "b/package.json": '{"name":"b"}',
      "c/package.json": '{"dependencies":{"b":"1"}}',
    },
    ["a b dev *", "c b runtime 1"],
    [". a member", ". b member", "a b dev"],
  ],
  pnpm: [
    {
      "pnpm-workspace.yaml": "packages: ['*', '!b']\ncatalog: {x: ^1}",
      "a/package.json": "{}",
      "b/package.json": "{}",
    },
    [". x catalog:default ^1"],
    [". a member"],
  ],
  deno: [{ "deno.jsonc": '{"workspace":["./a"],"imports":{"x":"jsr:@s/a@^1"},}', "a/deno.json": '{"name":"@s/a"}' }, [
    ". @s/a runtime ^1",
  ], [". a member", ". a runtime"]],
  pyproject: [
    {
      "pyproject.toml":
        '[project]\ndependencies=["A_b[x]>=1"]\n[dependency-groups]\nt=["c"]\n[tool.poetry.dependencies]\npython="3"\nd={path="d"}',
      "d/pyproject.toml": "",
    },
    [". a-b runtime >=1", ". c group:t ", ". d runtime "],
    [". d runtime"],
  ],
  requirements: [
    {
      "requirements.txt": Buffer.from(
        "\ufeffa==1 \\\r\n --hash=x\r\n--pre\r\nb @ https://u:p@h/b?t=1 # c\r\n",
        "utf16le",
      ),
    },
    [". a runtime ==1", ". b runtime https://h/b"],
    [],
  ],
  go: [{ "go.mod": "module m\nrequire (\n x v1 // indirect\n)\nreplace x => ./b", "b/go.mod": "module y" }, [
    ". x indirect v1",
  ], [". b indirect"]],
  cargo: [
    {
      "Cargo.toml": '[workspace.dependencies]\nb={path="b",version="2"}',
      "a/Cargo.toml": "[dependencies]\nb.workspace=true",
      "b/Cargo.toml": "",
    },
    ["a b runtime 2"],
    ["a b runtime"],
  ],
  maven: [
    {
      "pom.xml":
        "<project><groupId>g</groupId><version>1.10</version><dependencies><dependency><groupId>g</groupId><artifactId>a</artifactId><version>${project.version}</version></dependency></dependencies></project>",
      "a/pom.xml": "<project><groupId>g</groupId><artifactId>a</artifactId></project>",
    },
    [". g:a compile 1.10"],
    [". a compile"],
  ],
  csproj: [
    {
      "a/A.csproj":
        '<Project><ItemGroup><PackageReference Include="X" Version="1.0"/><ProjectReference Include="..\\b\\B.csproj"/></ItemGroup></Project>',
      "b/B.csproj": "<Project/>",
    },
    ["a B runtime ", "a X runtime 1.0"],
    ["a b runtime"],
  ],
  dockerfile: [{ Dockerfile: "ARG V=2\nFROM --platform=x h:5000/i:${V} AS b\nFROM b" }, [". h:5000/i base 2"], []],
  compose: [{ "compose.yml": "services:\n  a: {build: {}, depends_on: {b: {}}}\n  b: {image: 'r:7'}" }, [
    "#b r image 7",
  ], ["#a #b depends_on", "#a . build_context"]],
};

for (const [kind, [files, dependencies, edges]] of Object.entries(READINGS)) {
  Deno.test(`reads ${kind}`, async () => {
    const { components, warnings } = await scanned(files);
    assert.deepEqual(warnings, []);
    assert.deepEqual(
      components.flatMap((c) => c.dependencies.map((d) => `${c.id} ${d.name} ${d.scope} ${d.version}`)),
      dependencies,
    );
    assert.deepEqual(components.flatMap((c) => c.edges.map((e) => `${c.id} ${e.to} ${e.kind}`)), edges);
  });
}

Deno.test("a warning quotes nothing", async () => {
  const broken = ["package.json", "Cargo.toml", "compose.yaml", "pom.xml", "go.mod"];
  const snapshot = await scanned(Object.fromEntries(broken.map((name) => [name, "{ hunter2"])));
  assert.equal(snapshot.warnings.length, broken.length);
  assert.doesNotMatch(JSON.stringify(snapshot), /hunter2/);
});

Deno.test("the nearest .gitignore decides, and a scan gives up in time", async () => {
  const { root, components } = await scanned({
    ".gitignore": "out/\n",
    "out/a.proto": "",
    "k/.gitignore": "!out/",
    "k/out/b.gql": "",
    "node_modules/c.proto": "",
    "api.yml": "openapi: 3.1.0",
  });
  assert.deepEqual(components[0].interfaces.map(({ path }) => path), ["api.yml", "k/out/b.gql"]);
  await assert.rejects(scan(root, new ScanTimer(0)), { code: "SOURCE_UNAVAILABLE" });
});

Deno.test("two components share a cycle exactly when each reaches the other", async () => {
  const ids = [..."abcdef"];
  const id = fc.constantFrom(...ids);
  await fc.assert(
    fc.property(fc.array(fc.tuple(id, id), { maxLength: 12 }), (links) => {
      const next = (from) => links.filter(([tail]) => tail === from).map(([, head]) => head);
      const reaches = (from, to) => {
        const seen = new Set([from]);
        for (const one of seen) next(one).forEach((head) => seen.add(head));
        return seen.has(to);
      };
      const cycles = cyclesOf(ids.map((id) => ({ id, edges: next(id).map((to) => ({ to, kind: "runtime" })) })));
      return ids.every((a) =>
        ids.every((b) =>
          a === b || cycles.some((group) => group.includes(a) && group.includes(b)) === (reaches(a, b) && reaches(b, a))
        )
      );
    }),
    { seed: SEED },
  );
});

Deno.test("a comparison names changed dependencies and interfaces", async () => {
  const before = await scanned({
    "package.json": '{"dependencies":{"a":"1","b":"1"}}',
    "x.proto": "1",
    "y.proto": "1",
  });
  const after = await scanned({ "package.json": '{"dependencies":{"a":"2","c":"1"}}', "x.proto": "2", "z.proto": "2" });
  const { dependencies, interfaces } = differences(before, after);
  const named = ({ added, removed, changed }, key) =>
    [added, removed, changed].map((list) => list.map((one) => one[key]));
  assert.deepEqual(named(dependencies, "name"), [["c"], ["b"], ["a"]]);
  assert.deepEqual(named(interfaces, "path"), [["z.proto"], ["y.proto"], ["x.proto"]]);
});

Deno.test("a tree that is too deep or gone is refused, and an oversized manifest is a warning", async () => {
  await assert.rejects(scanned({ [`${"d/".repeat(66)}file`]: "" }), { code: "SOURCE_UNAVAILABLE" });
  await assert.rejects(scan(join(scratch(), "gone")), { code: "SOURCE_UNAVAILABLE" });
  const { warnings } = await scanned({ "package.json": `{}${" ".repeat(1_048_576)}` });
  assert.deepEqual(warnings.map(({ code }) => code), ["MANIFEST_UNPARSABLE"]);
});
