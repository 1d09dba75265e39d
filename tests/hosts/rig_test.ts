// The scenarios mean something only if each step does in the real host what its name says. No plugin is installed here.
import assert from "node:assert/strict";
import { existsSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { eventually, launch, scratch } from "../support/program.ts";
import { inEachHost } from "./rig/host.ts";

inEachHost("the rig runs commands, edits files, delegates, compacts and resumes", async (host) => {
  const sum = { shell: "echo sum=$((40 + 2))" };
  const delegated = { shell: "echo product=$((6 * 9))" };
  const unwatched = { background: "timeout 8 tail -f /dev/null; echo end=$((1 + 1))" };
  const slow = { timeOut: "timeout 8 tail -f /dev/null; echo end=$((1 + 1))" };
  const first = await host.run([
    sum,
    { write: "a.txt", content: "one\n" },
    () => ({ edit: "a.txt", from: "one", to: "two" }),
    { subagent: [delegated] },
    unwatched,
    slow,
  ]);
  assert.match(first.resultOf(sum), /sum=42/);
  assert.match(first.resultOf(delegated), /product=54/);
  assert(!first.requests.at(-1).text.includes("product=54"), "The parent ran the subagent's command");
  assert.doesNotMatch(first.resultOf(unwatched) + first.resultOf(slow), /end=2/);
  assert.equal(Deno.readTextFileSync(join(host.project, "a.txt")), "two\n");

  const { requests } = await host.run([{ shell: "true", fillsContext: true }, { shell: "true" }], { resume: true });
  assert.match(requests.find(({ purpose }) => purpose === "work").text, /sum=42/);
  assert(requests.some(({ purpose }) => purpose === "summary"), "The host did not compact");
});

inEachHost("the rig kills a host in the middle of a command", async (host) => {
  const killWhen = eventually(() => existsSync(join(host.project, "started")));
  const { requests } = await host.run([{ shell: "touch started; sleep 2" }, { shell: "touch later" }], { killWhen });
  assert.equal(requests.filter(({ purpose }) => purpose === "work").length, 1);
});

inEachHost("the rig calls a tool of a server that the person has added", async (host) => {
  await host.addServer("other", launch("--workspace", scratch()));
  const call = { mcp: "missions", server: "other" };
  assert.match((await host.run([call])).resultOf(call), /"missions": ?\[\]/);
});

inEachHost("the rig plays on after a stop that a hook has blocked", async (host) => {
  const [path, event] = {
    "claude-code": [join(host.project, ".claude", "settings.json"), "Stop"],
    codex: [join(host.home, ".codex", "hooks.json"), "Stop"],
    gemini: [join(host.project, ".gemini", "settings.json"), "AfterAgent"],
  }[host.name];
  const command = `test -e mended || echo '{"decision": "block", "reason": "Mend it first."}'`;
  mkdirSync(dirname(path), { recursive: true });
  Deno.writeTextFileSync(path, JSON.stringify({ hooks: { [event]: [{ hooks: [{ type: "command", command }] }] } }));

  const { requests } = await host.run([{ text: "Finished." }, { shell: "touch mended" }, { text: "Now it is." }]);
  const work = requests.filter(({ purpose }) => purpose === "work");
  assert.deepEqual(work.map(({ text }) => text.includes("Mend it first.")), [false, true, true]);
}, ["claude-code", "codex", "gemini"]);
