import type { CommandEntry } from "../command.ts";

function missionAct(name: keyof typeof import("./mission/acts.ts")): CommandEntry["load"] {
  return async () => ({ command: (await import("./mission/acts.ts"))[name] });
}

export const COMMANDS: Record<string, CommandEntry> = {
  "serve": { summary: "Serve the tools over stdio (the default command)", load: () => import("./serve.ts") },
  "init": { summary: "Install this package, or upgrade to it", load: () => import("./setup/init.ts") },
  "uninstall": { summary: "Remove the program, and keep the record", load: () => import("./setup/uninstall.ts") },
  "host-config": { summary: "Print the entry and hooks for an MCP host", load: () => import("./setup/host_config.ts") },
  "doctor": {
    summary: "Check a setup, from the program's bytes to a tool call",
    load: () => import("./setup/doctor.ts"),
  },
  "register": { summary: "Check a setup request and write its descriptor", load: () => import("./setup/register.ts") },
  "call": { summary: "Call one tool without an MCP host", load: () => import("./call.ts") },
  "request from-openapi": {
    summary: "Wrap an API description as an integration request",
    load: () => import("./request_from_openapi.ts"),
  },
  "status": { summary: "Show what needs a person, and the command that settles it", load: () => import("./status.ts") },
  "check init": { summary: "Write a packr.jsonc from the project's manifests", load: () => import("./check/init.ts") },
  "mission add": { summary: "Add a task for an agent to do", load: () => import("./mission/add.ts") },
  "mission list": {
    summary: "List tasks and missions, and who verified them",
    load: () => import("./mission/list.ts"),
  },
  "mission show": { summary: "Tell the story of one", load: () => import("./mission/show.ts") },
  "mission accept": { summary: "Say that it is done", load: missionAct("accept") },
  "mission reject": { summary: "Send it back for repair", load: missionAct("reject") },
  "mission amend": { summary: "Change what is asked", load: missionAct("amend") },
  "mission request": {
    summary: "Authorise a stage, or a budget",
    load: () => import("./mission/request.ts"),
  },
  "mission release": { summary: "Take it from its holder", load: missionAct("release") },
  "mission cancel": { summary: "Withdraw it", load: missionAct("cancel") },
  "note add": { summary: "Leave a note for a project's agents", load: () => import("./note/add.ts") },
  "note list": { summary: "List a project's notes", load: () => import("./note/list.ts") },
  "note search": { summary: "Search the notes of every project", load: () => import("./note/search.ts") },
  "note show": { summary: "Show one note and its history", load: () => import("./note/show.ts") },
  "note resolve": { summary: "Say that a note no longer applies", load: () => import("./note/resolve.ts") },
  "check status": {
    summary: "Say whether the project's checks have passed on these files",
    load: () => import("./check/status.ts"),
  },
  "check receipt": {
    summary: "Print the checks' states for a commit or a pull request",
    load: () => import("./check/receipt.ts"),
  },
  "check verify": { summary: "Test a receipt against the files here", load: () => import("./check/verify.ts") },
  "check audit": {
    summary: "Say how often past claims that the tests pass were backed",
    load: () => import("./check/audit.ts"),
  },
  "check record": { summary: "Record a check that ran outside a host", load: () => import("./check/record.ts") },
  "report": { summary: "Write the whole record as one HTML file", load: () => import("./report.ts") },
  "hook": { summary: "Take one event from a host's hooks", load: () => import("./hook.ts") },
  "journal verify": {
    summary: "Check the events and all that is derived from them",
    load: () => import("./journal/verify.ts"),
  },
  "journal export": { summary: "Write every event as JSON Lines", load: () => import("./journal/export.ts") },
  "journal backup": { summary: "Write a consistent, verified copy", load: () => import("./journal/backup.ts") },
  "journal restore": { summary: "Put a backup in the store's place", load: () => import("./journal/restore.ts") },
  "journal checkpoint": {
    summary: "Write digests to verify against later",
    load: () => import("./journal/checkpoint.ts"),
  },
  "journal rebuild": { summary: "Derive all state again from the events", load: () => import("./journal/rebuild.ts") },
  "journal copy": { summary: "Copy the record from SQLite to PostgreSQL", load: () => import("./journal/copy.ts") },
  "journal start-afresh": {
    summary: "Begin an empty record where one was lost",
    load: () => import("./journal/start_afresh.ts"),
  },
  "journal redact": { summary: "Remove a leaked secret from the record", load: () => import("./journal/redact.ts") },
  "journal accept-clock": {
    summary: "Let a mission go on after a write with a wrong clock",
    load: () => import("./journal/accept_clock.ts"),
  },
  "operations list": {
    summary: "List the operations of the adapter and of once rules",
    load: () => import("./operations/list.ts"),
  },
  "operations show": { summary: "Show one operation and its result", load: () => import("./operations/show.ts") },
  "operations allow": {
    summary: "Let a call under a once rule run once more",
    load: () => import("./operations/allow.ts"),
  },
  "operations resolve": {
    summary: "Record what became of an uncertain operation",
    load: () => import("./operations/resolve.ts"),
  },
  "agent list": { summary: "List the agents and their verdicts", load: () => import("./agent/list.ts") },
  "agent show": { summary: "Show one agent and its latest tool calls", load: () => import("./agent/show.ts") },
  "agent pause": { summary: "Pause an agent and its children", load: () => import("./agent/pause.ts") },
  "agent resume": { summary: "Lift an agent's pause or reject", load: () => import("./agent/resume.ts") },
  "operator grant": { summary: "Make a one-time code that lifts a verdict", load: () => import("./operator/grant.ts") },
  "gape snapshot": {
    summary: "Describe a source tree's architecture in a file",
    load: () => import("./gape_snapshot.ts"),
  },
  "gape compare": { summary: "Show what changed between two snapshots", load: () => import("./gape_compare.ts") },
  "completions": {
    summary: "Print a shell's completion script",
    load: async () => ({ command: (await import("./completions.ts")).completionsCommand(COMMANDS) }),
  },
  "control-plane": {
    summary: "Serve a workspace's missions on a local socket",
    load: () => import("./control_plane.ts"),
  },
};
