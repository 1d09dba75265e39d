import assert from "node:assert/strict";
import { guardedProject } from "../support/guarded_project.ts";

Deno.test("a tool's call is not guarded if it has a word of unless as a value, or as a flag that is true", async () => {
  await using project = await guardedProject({ invoice: { tool: "billing/send", unless: ["draft"] } });
  const session = await project.session("claude-code");
  const cases = [[{ mode: "draft" }, false], [{ draft: true }, false], [{ draft: false }, true], [
    { to: "a draft" },
    true,
  ]];
  for (const [input, isGuarded] of cases) {
    const call = session.mcpCall("billing", "send", input);
    assert.equal((await session.before(call)).denial, undefined);
    await session.answered(call);
    const { denial } = await session.before(session.mcpCall("billing", "send", input));
    assert.equal(denial?.split(":")[0], isGuarded ? "OPERATION_ALREADY_RAN" : undefined, JSON.stringify(input));
  }
});
