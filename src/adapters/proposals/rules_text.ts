import type { Offer, Proposal } from "./proposal.ts";

const EXAMPLE: Proposal = {
  name: "test",
  command: ["./run-tests.sh"],
  tests: ["tests/**"],
  doubt: "An example. Put your own command here.",
};

const MAX_INLINE_CHARS = 80;

function listLines(key: string, values: string[]): string[] {
  const quoted = values.map((value) => JSON.stringify(value));
  const inline = `"${key}": [${quoted.join(", ")}],`;
  return inline.length <= MAX_INLINE_CHARS ? [inline] : [`"${key}": [`, ...quoted.map((value) => `  ${value},`), "],"];
}

/** Every entry ends in a comma, so that any of them can be commented in or out alone. */
function checkLines({ name, command, tests = [], doubt }: Proposal): string[] {
  const fields = [...listLines("command", command), ...tests.length > 0 ? listLines("tests", tests) : []];
  const lines = [`"${name}": {`, ...fields.map((line) => `  ${line}`), "},"];
  return doubt ? [doubt, ...lines].map((line) => `// ${line}`) : lines;
}

/** One line each, with the reason as a comment of its own, so that the mark can be taken from any of them. */
function offerLine({ name, command, per, files, reason }: Offer): string {
  const list = (values: string[]): string => `[${values.map((value) => JSON.stringify(value)).join(", ")}]`;
  const fields = [`"command": ${list(command)}`, `"per": "${per}"`, ...files ? [`"files": ${list(files)}`] : []];
  return `    // "${name}": { ${fields.join(", ")} }, // ${reason}`;
}

function onceText(offers: Offer[]): string {
  return offers.length === 0 ? "" : `
  // Commands that an agent must not run twice by accident. To put a rule in force, remove the // at its start.
  "once": {
${offers.map(offerLine).join("\n")}
  },`;
}

/** The text of a new packr.jsonc. */
export function rulesText(proposals: Proposal[], offers: Offer[] = []): string {
  const checks = (proposals.length > 0 ? proposals : [EXAMPLE]).flatMap(checkLines);
  return `// What must pass before an agent's work counts as done. Commit this file.
// Packr never runs these commands: it sees when an agent does.
{
  // command  One that does the whole job. Other ways to start it count too, so list several only if they differ.
  // tests    You are told when an agent changes or removes these files. Patterns are those of .gitignore.
  // files    The files that a result depends on. By default, all that Git does not ignore.
  // report   A JUnit XML file that the command writes. Some runners leave a failing hook or an uncaught error out of it.
  "checks": {
${checks.map((line) => `    ${line}`).join("\n")}
  },
  // When an agent stops with changed files and a check has not passed: "block" sends it back once, and "claims" does so
  // only if it says that the tests pass. "warn" tells you instead, and "off" does nothing.
  "on_stop": "block",
  // The leading words of programs that run a command and keep its exit code. A check counts behind these too.
  // "wrappers": ["./scripts/with-database.sh"],${onceText(offers)}
}
`;
}
