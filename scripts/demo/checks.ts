// The agent's part is scripted. Its tests really run, and each hook event goes to the built program.
import { join } from "node:path";
import { type Launch, launchOf } from "../../src/platform/program.ts";
import { connect } from "../driver/client.ts";
import { HookedAgent } from "../driver/hooked_agent.ts";
import { type Site, writePrivate } from "../driver/site.ts";
import { heading, show } from "./narration.ts";

const FILES = {
  "packr.jsonc": `{ "checks": { "test": { "command": "deno test" } } }\n`,
  "sum_test.js": `import { sum } from "./sum.js";
Deno.test("sum", () => {
  if (sum(2, 3) !== 5) throw new Error("2 and 3 make 5");
});
`,
};
const WRONG_SUM = "export const sum = (a, b) => a - b;\n";
const RIGHT_SUM = "export const sum = (a, b) => a + b;\n";

export async function checksStory(site: Site, descriptor: Launch & { registration: string }): Promise<void> {
  heading(`Checks: a false "tests pass", caught by the hooks`);
  const project = join(site.folder, "shop");
  for (const [name, content] of Object.entries(FILES)) writePrivate(join(project, name), content);
  await using server = await connect(descriptor);
  const hook = launchOf(site.program, ["hook", "--registration", descriptor.registration]);
  const agent = new HookedAgent(server, hook, project);
  await agent.start("coder");
  await agent.beginTurn("Write sum()");
  await agent.call("task", { action: "start", title: "Write sum()" });

  await agent.writeFile("sum.js", WRONG_SUM);
  const hidden = await agent.run("deno test | head -n 50");
  show("An agent writes a bug, and runs deno test | head -n 50", `exit ${hidden}`, "exit 0");
  const demand = /The check "test" is \w+/.exec(await agent.endTurn("All tests pass.") ?? "")?.[0];
  show(`It says "All tests pass" and stops. It is sent back`, demand, `The check "test" is unknown`);

  const exitCode = await agent.run("deno test");
  const finish = { action: "finish", summary: "All tests pass." };
  const refusal = await agent.refusalOf("task", finish);
  show(
    "It runs deno test alone, and still tries to finish",
    `exit ${exitCode}, ${refusal}`,
    "exit 1, CHECKS_NOT_PASSED",
  );

  await agent.writeFile("sum.js", RIGHT_SUM);
  await agent.run("deno test");
  const { state, verified_by } = await agent.call("task", finish);
  show(
    "It mends the bug, runs the tests, and finishes",
    `${state}, verified by ${verified_by}`,
    "done, verified by checks",
  );
}
