// A line that real bash would run the guarded command in is matched, and one that only mentions it is not.
import assert from "node:assert/strict";
import { readShellLine } from "../../../src/adapters/shell/line.ts";
import { startedBy } from "../../../src/adapters/shell/started.ts";
import { matchOfCommand } from "../../../src/domain/once/matching.ts";
import { samples } from "../../support/fuzzing.ts";
import { isWindows } from "../../support/program.ts";
import { BashSandbox, probeLines } from "../../support/shell_lines.ts";

const RULE = { name: "probe", commands: [["probe"]], unless: [], per: "arguments", requires: [], retry_failed: false };

Deno.test({ name: "whatever runs is matched, as the same call however it is spelled", ignore: isWindows }, async () => {
  const sandbox = new BashSandbox();
  const place = { root: sandbox.root, folder: undefined, realPath: (path) => path };
  const identityOf = (words) => matchOfCommand(RULE, words, place)?.identity;
  const seen = { runs: 0, mentions: 0, repeats: 0 };
  for (const { line, probes } of await sandbox.run(await samples(probeLines, 150))) {
    const started = startedBy(line, "bash", readShellLine(line, { folder: sandbox.folder, dialect: "bash" }));
    // A line that cannot be read is denied.
    if (typeof started === "string") continue;
    for (const { name, exitCode } of probes) {
      const identity = identityOf(["probe", name, String(exitCode)]);
      const match = started.find(({ words, wrappers }) =>
        identityOf(wrappers.includes("xargs") ? words.slice(0, -1) : words) === identity
      );
      const isRepeated = probes.filter((other) => other.name === name).length > 1;
      // xargs adds arguments of its own, and is denied as a loop is.
      assert(match && (match.inLoop || !isRepeated), `${name} in ${line}`);
      seen.runs++;
      if (isRepeated) seen.repeats++;
    }
    assert(!started.some(({ words }) => identityOf(words) && /^m\d/.test(words[1] ?? "")), line);
    if (/probe m\d/.test(line)) seen.mentions++;
  }
  assert(Object.values(seen).every((count) => count > 1), JSON.stringify(seen));
});
