// A line that real bash would run the guarded command in is matched, and one that only mentions it is not.
import assert from "node:assert/strict";
import { startsOf } from "../../../src/adapters/starts/starts.ts";
import { readShellLine } from "../../../src/adapters/shell/line.ts";
import { startedBy } from "../../../src/adapters/shell/started.ts";
import { matchesOfCommands } from "../../../src/domain/once/matching.ts";
import { mayBeGuarded } from "../../../src/workflows/once/rules_in_force.ts";
import { samples } from "../../support/fuzzing.ts";
import { isWindows } from "../../support/program.ts";
import { BashSandbox, probeLines } from "../../support/shell_lines.ts";

const RULE = { name: "probe", commands: [["probe"]], unless: [], per: "arguments", requires: [], retry_failed: false };

Deno.test(
  { name: "whatever runs is matched, and is never passed over without the parser", ignore: isWindows },
  async () => {
    const sandbox = new BashSandbox();
    const place = { root: sandbox.root, realPath: (path) => path };
    const seen = { runs: 0, mentions: 0, repeats: 0 };
    for (const { line, probes } of await sandbox.run(await samples(probeLines, 150))) {
      const started = startedBy(line, "bash", readShellLine(line, { folder: sandbox.folder, dialect: "bash" }));
      // A line that cannot be read is denied.
      if (typeof started === "string") continue;
      const matches = matchesOfCommands(RULE, startsOf(started, [], sandbox.root), place);
      assert(matches.length === 0 || mayBeGuarded({ shell: { line } }, { once: [RULE] }), line);
      for (const { name } of probes) {
        const match = matches.find(({ start }) => start.words[1] === name);
        const isRepeated = probes.filter((other) => other.name === name).length > 1;
        assert(match && (match.start.inLoop || !isRepeated), `${name} in ${line}`);
        seen.runs++;
        if (isRepeated) seen.repeats++;
      }
      assert(!matches.some(({ start }) => /^m\d/.test(start.words[1] ?? "")), line);
      if (/probe m\d/.test(line)) seen.mentions++;
    }
    assert(Object.values(seen).every((count) => count > 1), JSON.stringify(seen));
  },
);
