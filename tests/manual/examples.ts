// Runs the `console` blocks of a page of the manual, as a reader would type them, and compares what they print.
import assert from "node:assert/strict";
import { join } from "node:path";
import { runToEnd } from "../../scripts/driver/command.ts";
import { PROJECT_ROOT } from "../../scripts/project.ts";
import { commandLine, posixWord } from "../../src/platform/shell.ts";
import { launch, scratch } from "../support/program.ts";
import { writeFiles } from "../support/simulated_host.ts";

/** What differs from run to run. */
const VARYING = [
  /\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?Z)?)?/g,
  /\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/g,
  /\b[0-9a-f]{8,64}\b/g,
];

/** In a page, "…" stands for anything. Runs of spaces count as one, because columns shift with the paths in them. */
export function assertShown(actual: string, shown: string) {
  const general = (text) =>
    VARYING.reduce((rest, pattern) => rest.replace(pattern, "_"), text).replace(/ +/g, " ").replace(/ $/gm, "").trim();
  const pattern = general(shown).split(/\s*…\s*/).map((part) => RegExp.escape(part)).join("[^]*");
  if (!new RegExp(`^${pattern}$`).test(general(actual))) assert.equal(general(actual), general(shown));
}

/** The text of each fenced block of that language, in order. */
export function blocksOf(page: string, language: string): string[] {
  const text = Deno.readTextFileSync(join(PROJECT_ROOT, page));
  return [...text.matchAll(/^```(\w*)\n(.*?)^```$/gms)].filter(([, named]) => named === language).map((found) =>
    found[2]
  );
}

/** A command starts with "$ ", and goes on while its lines end in a backslash. */
function stepsIn(block: string) {
  return block.split(/^\$ /m).slice(1).map((step) => {
    const [, command, shown] = /^((?:.*\\\n)*.*)\n([^]*)$/.exec(step);
    return { command, shown };
  });
}

/** A reader's terminal, in a new folder that the manual calls /srv/project, with a home that it calls /home/you. */
export function terminal() {
  const base = Deno.realPathSync(Deno.makeTempDirSync({ dir: join(scratch(), "..") }));
  const [folder, home, bin] = ["project", "home", "bin"].map((name) => join(base, name));
  for (const path of [folder, home]) Deno.mkdirSync(path, { mode: 0o700 });
  const program = commandLine(launch(), "posix");
  writeFiles(bin, { "packr-agent-mcp": `#!/bin/sh\nexec ${program} "$@"\n` });
  const asShown = (text) =>
    text.replaceAll(program, "packr-agent-mcp").replaceAll(folder, "/srv/project").replaceAll(home, "/home/you");

  /** Gives both output streams, in the manual's terms. */
  async function type(command: string): Promise<string> {
    const line = command.replaceAll("/srv/project", folder).replaceAll("/home/you", home);
    const prelude = `exec 2>&1; umask 077; export TZ=UTC HOME=${posixWord(home)} PATH=${posixWord(bin)}:"$PATH"`;
    return asShown((await runToEnd({ command: "bash", args: ["-c", `${prelude}\n${line}`] }, "", folder)).stdout);
  }

  /** A command that is a comment, such as "$ # The agent finishes", runs the entry of `meanwhile` that it starts with. */
  async function follow(block: string, meanwhile = {}) {
    const steps = stepsIn(block);
    assert(steps.length > 0, "The block has no command");
    for (const { command, shown } of steps) {
      const [, act] = Object.entries(meanwhile).find(([start]) => command.startsWith(`# ${start}`)) ?? [];
      const actual = act ? asShown(await act() ?? "") : await type(command);
      assertShown(actual, shown);
    }
  }

  return { folder, home, where: ["--workspace", folder], type, follow, asShown };
}
