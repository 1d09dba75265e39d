// A once rule that names a script, and an agent that types what the script runs.
import assert from "node:assert/strict";
import { filesBelow } from "../../src/platform/files.ts";
import { bashTest as test } from "../support/check_outcomes.ts";
import { guardedProject } from "../support/guarded_project.ts";
import { answerTo, assertAnswers, pretend } from "../support/once_tables.ts";

const rule = (command) => ({ it: { command } });
const scripts = (all) => ({ "package.json": JSON.stringify({ name: "shop", version: "1.0.0", scripts: all }) });

test("a script and its own command are one call, in either order", async () => {
  const files = {
    ...scripts({
      deploy: "wrangler deploy --env prod --minify && echo done",
      staging: "vite build --mode staging && wrangler deploy --env prod --minify",
    }),
    "other/package.json": "{}",
  };
  const direct = ["npx wrangler deploy --minify --env=prod", "CI=1 wrangler deploy --env prod --minify 2>&1 | tail"];
  const free = [
    ...["npm run staging", "wrangler tail", "wrangler deploy --env staging --minify"],
    ...["wrangler deploy --env prod --minify --dry-run", "echo wrangler deploy --env prod --minify"],
    "cd other && wrangler deploy --env prod --minify",
  ];
  await assertAnswers(rule("npm run deploy"), files, "npm run deploy", { denied: direct, free });
  await assertAnswers(rule("npm run deploy"), files, direct[0], { denied: ["npm run deploy", ...direct], free });
});

test("what may choose a command's target must be typed with it", async () => {
  const dotenv = "dotenv -e .env.prod -- prisma migrate deploy";
  const cases = [
    ["vercel", ["npx vercel"], ["vercel ls", "vercel logs x"]],
    ["yarn wrangler deploy", ["pnpm wrangler deploy", "yarn wrangler deploy", "wrangler deploy"], [
      "pnpm wrangler dev",
    ]],
    ["npx -y wrangler@3 deploy", ["npx wrangler@3 deploy"], ["npx wrangler dev"]],
    ["cd src && fly deploy", ["cd src; fly deploy"], ["fly deploy"]],
    ["bash deploy.sh", ["./deploy.sh", "cd src; ../deploy.sh"], ["./deploy.sh staging", "cat deploy.sh"]],
    ["TO=prod knex migrate", ["TO=prod npx knex migrate"], ["npx knex migrate", "TO=test knex migrate"]],
    [dotenv, [dotenv], ["npx prisma migrate deploy", dotenv.replace("prod", "test")]],
    ["node --env-file=prod up.js", ["node --env-file=prod up.js"], ["node up.js", "node --env-file=test up.js"]],
    ["firebase use prod && firebase deploy", [], ["firebase use staging && firebase deploy"]],
    ["echo prod > target && ./up.sh", [], ["echo test > target && ./up.sh"]],
    ["psql shop < up.sql", [], ["psql shop < look.sql"]],
    ["sudo -u prod ./up.sh", [], ["./up.sh"]],
    ["npm test && echo Tag it by hand", [], ["npm test", "vitest"]],
  ];
  for (const [ship, denied, free] of cases) {
    const files = scripts({ ship, test: "vitest", pretest: dotenv.replace("prod", "test") });
    await assertAnswers(rule("npm run ship"), files, "npm run ship", { denied, free: [...free, "npm test"] });
  }
});

test("a recipe has its own command too, which is never a prerequisite's", async () => {
  const cases = [
    ["make up TO=a", { Makefile: "up:\n\t@echo going\n\t./up.sh $(TO)\n" }, ["./up.sh a"], ["./up.sh b", "echo going"]],
    ["make up", { Makefile: "up: build\n\t@echo By hand\nbuild:\n\tgo build\n" }, [], ["make build", "go build"]],
    ["just up", { justfile: "up:\n  git push heroku main\n" }, ["git push heroku main"], ["git push origin main"]],
  ];
  for (const [command, files, denied, free] of cases) {
    await assertAnswers(rule(command), files, command, { denied, free });
  }
});

test("each package's script has its own command", () => {
  const member = (name) => JSON.stringify({ name, scripts: { deploy: "fly deploy" } });
  const files = {
    "package.json": JSON.stringify({ workspaces: ["api", "web"] }),
    "api/package.json": member("api"),
    "web/package.json": member("web"),
  };
  return assertAnswers(rule("npm run deploy"), files, "npm run deploy -w api", {
    denied: ["cd api && fly deploy"],
    reserved: ["cd web && fly deploy"],
    free: ["fly deploy", "cd api && fly status"],
  });
});

test("a script is read again when it changes, and none of its arguments or variables is stored", async () => {
  await using project = await guardedProject(rule("npm run deploy"), scripts({ deploy: "netlify deploy" }));
  const session = await project.session("claude-code");
  assert.equal(await answerTo(project, session, "netlify deploy"), "reserved");
  const deploy = "TOKEN=hunter2 fly deploy --access-token hunter2";
  Deno.writeTextFileSync(`${project.root}/package.json`, scripts({ deploy })["package.json"]);
  assert.equal(await answerTo(project, session, "netlify deploy"), "free");
  assert.equal(await pretend(session, deploy), undefined);
  assert.match(await pretend(session, "npm run deploy"), /^OPERATION_ALREADY_RAN/);
  const state = `${project.workspace.setup.root}/.packr`;
  const stored = filesBelow(state).filter((name) => !name.endsWith("-shm"));
  assert(stored.some((name) => name.includes("script_programs")));
  assert.deepEqual(stored.filter((name) => Deno.readTextFileSync(`${state}/${name}`).includes("hunter2")), []);
});
