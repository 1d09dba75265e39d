// Holds the benchmark to the program's own lists, so that a new tool, action, moment or command cannot go untimed.
import { COMMANDS } from "../../../src/cli/commands/table.ts";
import { MOMENTS } from "../../../src/hosts/claude_code/events.ts";
import { LISTED_TOOLS } from "../../../src/tools/listed_tools.ts";

/** By the reason for leaving them out. */
export const UNTIMED_COMMANDS: Record<string, string[]> = {
  "they read or write the whole record, as do lists with --json or --all, and operations list without --uncertain": [
    "report",
    ...["verify", "export", "backup", "restore", "checkpoint", "rebuild", "copy", "redact"].map((name) =>
      `journal ${name}`
    ),
  ],
  "they set up or repair, and are not run every day": [
    ...["init", "host-config", "doctor", "register", "check init", "journal start-afresh", "journal accept-clock"],
    "uninstall",
  ],
  "they open no record": [
    "request from-openapi",
    "gape snapshot",
    "gape compare",
    "completions",
    "check verify",
    "check audit",
  ],
  "they are timed under another name": ["hook", "control-plane"],
};

function toolMeasures(): string[] {
  return LISTED_TOOLS.flatMap(({ name, inputSchema }) => {
    const { properties } = inputSchema as { properties?: { action?: { enum?: string[] } } };
    return properties?.action?.enum?.map((action) => `Tool ${name} ${action}`) ?? [`Tool ${name}`];
  });
}

export function missingMeasures(timed: string[]): string[] {
  const names = new Set(timed.map((name) => name.replace(/,.*/, "")));
  const untimed = Object.values(UNTIMED_COMMANDS).flat();
  const commands = Object.keys(COMMANDS).filter((name) => !untimed.includes(name)).map((name) => `Command ${name}`);
  const events = Object.entries(MOMENTS);
  const timedMoments = events.filter(([event]) => names.has(`Hook ${event}`)).map(([, moment]) => moment);
  return [
    ...[...toolMeasures(), ...commands].filter((name) => !names.has(name)),
    ...events.filter(([, moment]) => !timedMoments.includes(moment)).map(([event]) => `Hook ${event}`),
  ];
}
