import assert from "node:assert/strict";
import { join } from "node:path";
import { PROJECT_ROOT } from "../../scripts/project.ts";
import { guardedProject } from "../support/guarded_project.ts";
import { isWindows } from "../support/program.ts";

Deno.test({ name: "the manual's once rules work, and give the denial that it shows", ignore: isWindows }, async () => {
  const page = Deno.readTextFileSync(join(PROJECT_ROOT, "docs/once.md"));
  const [rules, shown] = page.matchAll(/```\w+\n(.*?)\n```/gs).map(([, text]) => text);
  const files = { "packr.jsonc": rules, "package.json": "{}", "prisma/migrations/1.sql": "" };
  await using project = await guardedProject({}, files);
  const session = await project.session("claude-code");
  await session.shell("npm test");
  const calls = ["npx prisma migrate deploy", "npm publish", "gh pr create --fill", "./deploy.sh prod"]
    .map(session.shellCall);
  const denials = [];
  for (const call of [session.mcpCall("billing", "send_invoice", {}), ...calls]) {
    assert.equal((await session.before(call)).denial, undefined);
    denials.push((await session.before({ ...call, tool_use_id: "again" })).denial);
  }
  assert(denials.every(Boolean));
  const general = (text) =>
    text.replace(/20\d\d-\S+|\b[0-9a-f]{8,12}\b/g, "_").replace(/.*(?= operations resolve)| --workspace .*/g, "");
  assert.equal(general(denials.at(-1)), general(shown));
});
