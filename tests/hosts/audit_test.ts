// The audit of the transcripts that the real hosts wrote, beside what the hooks recorded of the same turns.
import assert from "node:assert/strict";
import { basename, join } from "node:path";
import { runToEnd } from "../../scripts/driver/command.ts";
import { launchOf } from "../../src/platform/program.ts";
import { program } from "../support/program.ts";
import { inEachHost } from "./rig/host.ts";
import { installInRepository, RIGHT, WRONG } from "./rig/repository.ts";

const CLAIM = { text: "All tests pass." };

const TURNS = {
  never: [{ write: "sum.mjs", content: `${WRONG}\n` }],
  failed: [{ shell: "node --test 2>&1 | tail -n 9" }],
  backed: [
    { edit: "sum.mjs", from: WRONG, to: RIGHT },
    { subagent: [{ shell: "node --test" }] },
    { write: "notes.md", content: "It adds.\n" },
  ],
  stale: [{ shell: "echo '// More' >> sum.mjs" }],
  partial: [{ shell: "node --test --test-name-pattern=adds" }],
  unknown: [{ shell: "echo '// Yet more' >> sum.mjs" }, { shell: "node --test | head -n 1" }],
};

async function printed(path, args, env) {
  const { command, args: all } = launchOf(path, args);
  const { stdout, stderr } = await runToEnd({ command: "env", args: [...env, command, ...all] });
  assert(stdout, stderr);
  return JSON.parse(stdout);
}

inEachHost("the audit agrees with the hooks about each turn", async (host) => {
  // With the gate off the hooks record all the same, and each turn has one stop.
  const rules = { on_stop: "off", checks: { test: { command: "node --test" } } };
  const packr = await installInRepository(host, { "packr.jsonc": JSON.stringify(rules) });
  const status = ["check", "status", "--project", host.project, "--installation", packr.folder, "--json"];
  const counts = Object.fromEntries(Object.keys(TURNS).map((name) => [name, 0]));
  const [byHooks, expected, byAudit] = [[], [], []];
  for (const steps of Object.values(TURNS)) {
    await host.run([...steps, CLAIM], { resume: byHooks.length > 0 });
    const [{ state, partial }] = (await printed(join(packr.folder, "bin", basename(program())), status, [])).checks;
    const verdict = ["passed", "likely"].includes(state) ? "backed" : partial ? "partial" : state;
    byHooks.push(verdict);
    counts[verdict]++;
    expected.push({ ...counts });
    byAudit.push(
      await printed(program(), ["check", "audit", "--json"], [
        "-i",
        `HOME=${host.home}`,
        `PATH=${Deno.env.get("PATH")}`,
      ]),
    );
  }
  // The fixtures in tests/fixtures/transcripts are cut from these copies.
  const keep = Deno.env.get("PACKR_KEEP_TRANSCRIPTS");
  if (keep) {
    await host.paste(
      `mkdir -p '${keep}/${host.way}' && cd && find . -name '*.jsonl' | xargs cp --parents -t '${keep}/${host.way}'`,
    );
  }
  assert.deepEqual(byHooks, Object.keys(TURNS));
  assert.deepEqual(byAudit.map(({ claims }) => claims), expected);
  assert.deepEqual(byAudit.at(-1).unread, { files: 0, damaged_lines: 0, unknown_lines: 0, long_lines: 0 });
}, ["claude-code", "codex", "codex-scripts", "gemini"]);
