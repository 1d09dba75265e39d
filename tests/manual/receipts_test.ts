import assert from "node:assert/strict";
import { join } from "node:path";
import { parse } from "yaml";
import { commitAll } from "../support/git.ts";
import { writeFiles } from "../support/simulated_host.ts";
import { blocksOf } from "./examples.ts";
import { installedTerminal } from "./installed.ts";

const PAGE = "docs/receipts.md";

async function readerWithRepository() {
  const reader = await installedTerminal();
  writeFiles(reader.folder, { "packr.jsonc": { checks: { test: { command: "npm test" } } }, "src/sum.js": "1\n" });
  commitAll(reader.folder, "src");
  await reader.type("git config --global user.name you; git config --global user.email you@example.com");
  return { ...reader, pass: async () => void await reader.type("packr-agent-mcp check record test --exit-code 0") };
}

Deno.test("the example of a receipt", async () => {
  const { follow, pass } = await readerWithRepository();
  await follow(blocksOf(PAGE, "console")[0], { "An agent runs": pass });
});

Deno.test("the hooks refuse an untested commit and add the receipt, and the workflow's step verifies it", async () => {
  const { folder, home, type, pass } = await readerWithRepository();
  const [preCommit, commitMessage] = blocksOf(PAGE, "sh");
  writeFiles(folder, { ".git/hooks/pre-commit": preCommit, ".git/hooks/commit-msg": commitMessage });
  assert.match(await type("git add -A; git commit -qm Untested; echo exit $?"), /never[^]*exit 1/);
  await pass();
  assert.match(await type("GIT_EDITOR=true git commit -v; echo exit $?"), /Aborting commit[^]*exit 1/);
  await type("git commit -qm Tested; git commit -q --amend --no-edit");
  assert.equal((await type("git log")).match(/Packr-Checks: test=passed/g).length, 1);

  const { run } = parse(blocksOf(PAGE, "yaml")[0]).jobs.receipt.steps.at(-1);
  writeFiles(home, { "step.sh": run });
  const job = (name) =>
    type(`git clone -q . ~/${name}; cd ~/${name}; GITHUB_STEP_SUMMARY=~/${name}.md bash -e ~/step.sh; echo exit $?`);
  const summary = (name) => Deno.readTextFileSync(join(home, `${name}.md`));
  assert.equal((await job("good")).trim(), "exit 0");
  assert.match(summary("good"), /The receipt holds[^]*`test` \(`npm test`\) is verified/);
  await type("echo 2 > src/sum.js; git commit -qa --amend --no-edit --no-verify");
  assert.match(await job("bad"), /exit 1/);
  assert.match(summary("bad"), /does not hold[^]*not verified/);
});
