import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { parse as parseYaml } from "yaml";
import { runToEnd } from "../../scripts/driver/command.ts";
import { PROJECT_ROOT } from "../../scripts/project.ts";
import { launch, open, program, scratch } from "../support/program.ts";

function skill(name) {
  const text = Deno.readTextFileSync(join(dirname(program()), "skills", name, "SKILL.md"));
  const { description, ...fields } = parseYaml(/^---\n([^]*?)\n---\n/.exec(text)[1]);
  assert.deepEqual(fields, { name, license: "MIT" });
  assert(description.length > 0 && description.length <= 1024 && text.length < 3000);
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
    const { code, stderr } = await runToEnd(launch(...line.split(" ").slice(1)), "", folder);
    assert.equal(code, 0, `${line}\n${stderr}`);
  }
  await using session = await open(JSON.parse(Deno.readTextFileSync(join(folder, "site/setup-2/mcp-server.json"))));
  const known = {};
  for (const { tool, body } of ["packr-governance", "packr-missions", "packr-adapter"].flatMap(skill)) {
    const result = await session.call(tool, JSON.parse(body.replace(/<(\w+)>/g, (_, field) => known[field])));
    assert.notEqual(result.product_result?.payload.native_return, "Err");
    Object.assign(known, result, result.product_result?.payload);
  }
});
