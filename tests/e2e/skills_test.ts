import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { parse as parseYaml } from "yaml";
import { runToEnd } from "../../scripts/driver/command.ts";
import { PROJECT_ROOT } from "../../scripts/project.ts";
import { LISTED_TOOLS } from "../../src/tools/listed_tools.ts";
import { EVERYDAY_TOOLS } from "../../src/tools/profiles.ts";
import { launch, open, program, scratch } from "../support/program.ts";

const wordsOf = (line) => line.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ""));

function skill(name) {
  const text = Deno.readTextFileSync(join(dirname(program()), "skills", name, "SKILL.md"));
  const { description, ...fields } = parseYaml(/^---\n([^]*?)\n---\n/.exec(text)[1]);
  assert.deepEqual(fields, { name, license: "MIT" });
  assert(description.length > 0 && description.length <= 1024 && text.length < 3000);
  const unlisted = LISTED_TOOLS.map(({ name }) => name).filter((tool) => !EVERYDAY_TOOLS.includes(tool));
  if (unlisted.some((tool) => text.includes(`\`${tool}\``) || text.includes(`json ${tool}\n`))) {
    assert.match(text, /packr-agent-mcp call (TOOL|task) /, `${name} gives no way under the compact profile`);
  }
  const examples = [...text.matchAll(/^```(\w+) ?(\S*)\n([^]*?)\n```/gm)].map(([, language, tool, body]) => ({
    language,
    tool,
    body,
  }));
  assert(examples.length > 0);
  return examples;
}

Deno.test("every shipped Skill is well formed, and its examples run in order", async () => {
  const folder = scratch();
  Deno.copyFileSync(join(PROJECT_ROOT, "examples/billing.yaml"), join(folder, "billing.yaml"));
  for (const line of skill("packr-setup").flatMap(({ body }) => body.split("\n"))) {
    const { code, stderr } = await runToEnd(launch(...wordsOf(line).slice(1)), "", folder);
    assert.equal(code, 0, `${line}\n${stderr}`);
  }
  await using session = await open(JSON.parse(Deno.readTextFileSync(join(folder, "site/setup-1/mcp-server.json"))));
  const known = {};
  const taught = ["packr-tasks", "packr-governance", "packr-missions", "packr-adapter"].flatMap(skill);
  for (const { tool, body } of taught) {
    const result = await session.call(tool, JSON.parse(body.replace(/<(\w+)>/g, (_, field) => known[field])));
    assert.notEqual(result.product_result?.payload.native_return, "Err");
    Object.assign(known, result, result.product_result?.payload);
  }
});
