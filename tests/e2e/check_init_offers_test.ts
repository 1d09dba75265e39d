import assert from "node:assert/strict";
import { join } from "node:path";
import { writePrivate } from "../../scripts/driver/site.ts";
import { offerOnceRules } from "../../src/adapters/proposals/offers.ts";
import { Project } from "../../src/adapters/proposals/project.ts";
import { rulesText } from "../../src/adapters/proposals/rules_text.ts";
import { inferRules } from "../../src/workflows/projects/infer_rules.ts";
import { parseRules } from "../../src/workflows/projects/parse_rules.ts";
import { cliJson, scratch } from "../support/program.ts";

function project(files) {
  const root = scratch();
  for (const [path, content] of Object.entries(files)) {
    writePrivate(join(root, path), typeof content === "string" ? content : JSON.stringify(content));
  }
  return root;
}

const offersFor = (files) => offerOnceRules(new Project(project(files)));
const node = (scripts) => ({ "package.json": { scripts } });
const parsed = (text) => parseRules("packr.jsonc", new TextEncoder().encode(text));

/** Bit N of `subset` takes the comment mark from offer N. */
function rulesWith(text, subset) {
  let place = 0n;
  return parsed(text.replace(/^ {4}\/\/ (?=".*"per")/gm, (mark) => (subset >> place++) & 1n ? "" : mark)).once;
}

Deno.test("a project with no checks gets its offers, and any subset of them is valid", async () => {
  const root = project({
    "package.json": { name: "a", version: "1.0.0", scripts: { deploy: "./deploy.sh prod" } },
    "Makefile": "deploy:\n\trsync -a . site:\n",
    "deploy.sh": "",
    "prisma/migrations/1/migration.sql": "",
    "prisma/schema.prisma": "",
  });
  const { path, offers } = await cliJson("check", "init", root);
  assert.equal(offers.length, 5);
  for (let subset = 0; subset < 32; subset++) {
    assert.deepEqual(
      rulesWith(Deno.readTextFileSync(path), BigInt(subset)).map(({ name }) => name),
      offers.filter((_, place) => subset >> place & 1).map(({ name }) => name),
    );
  }
});

Deno.test("each source gives its commands, and look-alikes give none", () => {
  const cases = [
    [node({ "deploy:a": "fly deploy -a a", "deploy:b": "fly deploy -a b" }), [
      ["npm run deploy:a", "fly deploy -a a"],
      ["npm run deploy:b", "fly deploy -a b"],
      ["fly deploy"],
    ]],
    [node({ deploy: "tsc && wrangler deploy" }), [["npm run deploy"], ["wrangler deploy"]]],
    [node({ predeploy: "vite build", deploy: "gh-pages -d dist" }), [["npm run deploy", "gh-pages -d dist"]]],
    [{ "Makefile": "deploy: site\n\t./up prod\nsite:\n\thugo\n" }, [["make deploy", "./up prod"]]],
    [node({ up: "npx knex migrate:latest" }), [["npm run up", "knex migrate:latest"]]],
    [node({ start: "prisma migrate deploy && node ." }), [["prisma migrate deploy"]]],
    [{ ...node({ deploy: "ENV=prod node up.js" }), "yarn.lock": "" }, [["yarn run deploy"]]],
    [{ "justfile": "release:\n  bash scripts/release.sh\n", "scripts/release.sh": "" }, [
      ["just release", "./scripts/release.sh"],
    ]],
    [{ "mise.toml": '[tasks.deploy]\nrun = "a && b"' }, [["mise run deploy"]]],
    [{ "deno.json": { tasks: { deploy: "a | b" } } }, [["deno task deploy"]]],
    [{ "composer.json": { scripts: { migrate: ["a", "b"] } } }, [["composer run migrate"]]],
    [{ "Cargo.toml": '[workspace]\nmembers = ["a"]', "a/Cargo.toml": "[package]" }, [["cargo publish"]]],
    [{ "pyproject.toml": '[build-system]\n[project]\nname = "a"', "uv.lock": "" }, [["uv publish", "twine upload"]]],
    [{ "alembic.ini": "", "manage.py": "" }, [["alembic upgrade"], ["./manage.py migrate", "django-admin migrate"]]],
    [node({ "prerelease": "a", "release:notes": "a", "deploy": "echo no", "publish": "npm publish --dry-run" }), []],
    [{ "Makefile": "release:\n\tcargo build --release\n", "Cargo.toml": "[package]\npublish = false" }, []],
    [{ "package.json": { name: "a", version: "1.0.0", private: true }, "deploy.md": "", "mise.toml": "[" }, []],
  ];
  for (const [files, expected] of cases) {
    assert.deepEqual(offersFor(files).map(({ command }) => command), expected, JSON.stringify(files));
  }
});

Deno.test("a migration counts by its files if there are any, and a package by its manifest", () => {
  const files = (tree) => offersFor(tree).map(({ files }) => files);
  assert.deepEqual(files({ "bin/rails": "", "db/migrate/1.rb": "" }), [["**/db/migrate/**"]]);
  assert.deepEqual(files({ "alembic.ini": "" }), [undefined]);
  assert.deepEqual(files({ "Cargo.toml": "[package]" }), [["Cargo.toml"]]);
});

Deno.test("no text of a project's leaves its comment or makes an offer invalid", () => {
  const pieces = [..."\n\r\u2028\u00a0\t\"'\\$*;= -:é", "*/", "//", "a", "b", "x".repeat(600), '\n"tool": 1,'];
  let seed = 7;
  const pick = () => pieces[(seed = seed * 48271 % 2147483647) % pieces.length];
  for (let round = 0; round < 10; round++) {
    const scripts = Array.from(
      { length: 70 },
      (_, n) => [`deploy:${n}${n % 4 ? "" : pick()}`, `up${n} ${pick()}${pick()}`],
    );
    const offers = offersFor(node(Object.fromEntries(scripts)));
    assert(offers.length > 0);
    assert.deepEqual(rulesWith(rulesText([], offers), 0n), []);
    assert.equal(rulesWith(rulesText([], offers), -1n).length, offers.length);
  }
});

Deno.test("inference neither looks for offers nor puts them in force", () => {
  const { rules, consulted } = inferRules(project({ ...node({ test: "jest", deploy: "a" }), "alembic.ini": "" }));
  assert.deepEqual(rules.once, []);
  assert(!consulted.includes("scripts"));
});
