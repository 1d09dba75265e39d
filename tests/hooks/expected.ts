// How the calls of each captured situation ended, oldest first, in the words of `inWords`.
import type { HookHost } from "../../src/hosts/hosts.ts";

const [PASSED, DONE, UNKNOWN] = ["succeeded 0", "succeeded", "unknown"];
const [REFUSED, RUNNING] = ["unknown, never ran", "unknown, running"];

const IN_EVERY_HOST = {
  "compact-auto": [],
  "mcp-elicitation": [DONE],
  "mcp-structured": [DONE],
  resume: [],
  "session-start": [],
  stop: [],
  "stop-blocked-once": [],
};

const WITH_STATUS_IN_THE_EVENT = {
  "command-rewritten": [PASSED],
  "file-edit-fails": ["failed"],
  "file-edits": [DONE, DONE],
  "kill-9-then-resume": [PASSED],
  "mcp-is-error": ["failed"],
  "node-test-twice-differs-in-timings": ["failed 1", "failed 1"],
  "shell-background": [RUNNING, PASSED],
  "shell-env": [PASSED],
  "shell-exit-0": [PASSED],
  "shell-exit-0-output-says-exit-code": [PASSED],
  "shell-exit-1": ["failed 1"],
  "shell-exit-3-silent": ["failed 3"],
  "shell-pipe-tail": [PASSED],
};

export const EXPECTED: Record<HookHost, Record<string, string[]>> = {
  "claude-code": {
    ...IN_EVERY_HOST,
    ...WITH_STATUS_IN_THE_EVENT,
    "approval-not-given": [REFUSED, REFUSED, REFUSED],
    "background-ends-after-stop": [RUNNING, RUNNING, "failed 3", PASSED],
    "background-ends-in-mid-turn": [
      [RUNNING, RUNNING, RUNNING, RUNNING, PASSED, PASSED, "failed 2", "failed 1", "failed 1"],
      // Two commands were moved to the background at a time-out.
      [RUNNING, PASSED, RUNNING, PASSED, PASSED],
    ].flat(),
    "background-excused-killed-and-others": [
      [RUNNING, UNKNOWN, RUNNING, "failed 3"],
      // A command that was killed at its time limit, a subagent and a monitor.
      [RUNNING, RUNNING, RUNNING, PASSED, UNKNOWN],
    ].flat(),
    "background-subagent-in-worktree": [RUNNING, RUNNING, PASSED, RUNNING, PASSED],
    clear: [],
    "command-denied": [REFUSED],
    "from-plugin": [DONE, DONE, PASSED],
    "interrupt-then-resume": [PASSED],
    "mcp-timeout": [UNKNOWN],
    "shell-background": [RUNNING, PASSED, "failed 4"],
    "shell-cd": [PASSED, PASSED],
    "shell-grep-no-match": [UNKNOWN],
    "shell-killed-by-signal": ["failed 137"],
    "shell-refused-excused-and-moved": [
      [REFUSED, "failed 2", "failed 1", PASSED, PASSED],
      [UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, "failed, never ran", "failed"],
    ].flat(),
    "shell-timeout": [RUNNING, PASSED, "failed 1"],
    "shell-timeout-no-backgrounding": [UNKNOWN],
    subagent: ["failed 2", DONE, DONE, DONE, DONE],
    "transcript-of-no-and-interruption": [REFUSED, REFUSED, REFUSED],
    "transcript-of-no-and-interruption-of-mcp-and-subagent": [REFUSED, REFUSED, PASSED, REFUSED],
    "transcript-of-stopped-commands": [RUNNING, UNKNOWN, DONE, RUNNING, RUNNING, UNKNOWN, DONE, PASSED, "failed 4"],
    "worktree-session": [PASSED],
  },
  // Without its transcript, no command of Codex has a known outcome.
  codex: {
    ...IN_EVERY_HOST,
    "code-mode": [UNKNOWN, DONE, DONE],
    "command-denied": [],
    "command-rewritten": [UNKNOWN],
    "file-edit-fails": [],
    "file-edits": [DONE],
    "from-plugin": [DONE, DONE, UNKNOWN],
    "interrupt-then-resume": [UNKNOWN],
    "kill-9-then-resume": [UNKNOWN],
    "mcp-is-error": [],
    "node-test-twice-differs-in-timings": [UNKNOWN, UNKNOWN],
    "shell-cd": [UNKNOWN],
    "shell-env": [UNKNOWN],
    "shell-exit-0": [UNKNOWN],
    "shell-exit-0-output-says-exit-code": [UNKNOWN],
    "shell-exit-1": [UNKNOWN],
    "shell-exit-3-silent": [UNKNOWN],
    "shell-grep-no-match": [UNKNOWN],
    "shell-killed-by-signal": [UNKNOWN],
    "shell-pipe-tail": [UNKNOWN],
    "shell-yields-never-polled": [UNKNOWN],
    "shell-yields-then-polled": [UNKNOWN],
    subagent: [DONE, UNKNOWN, DONE, DONE, DONE, DONE],
    "transcript-of-code-mode": ["failed 3", PASSED, "failed"],
    "transcript-of-many-endings": [
      [PASSED, "failed 1", PASSED, "failed 137", REFUSED],
      // Two commands were left running. The model waited for the first, and never asked about the second.
      ["failed 4", "failed 5", PASSED],
      // Three patches and two MCP calls.
      [DONE, "failed", "failed", "failed", DONE],
      // No approval, no such folder, a Ctrl-C, and a command that the end of the session killed.
      [REFUSED, "failed, never ran", UNKNOWN, RUNNING, UNKNOWN],
    ].flat(),
    "transcript-of-mcp-timeout-and-status-like-output": [UNKNOWN, "failed 2", PASSED],
    "transcript-of-no-and-interruption": [REFUSED],
    "transcript-of-no-and-interruption-in-scripts": [REFUSED],
    "transcript-of-no-and-interruption-of-mcp": [REFUSED],
    "transcript-of-refusals-and-control-c-in-scripts": [
      // By a hook and by a rule. One that the script caught, and one that it made up, show nothing.
      [REFUSED, REFUSED],
      // A Ctrl-C with a terminal and without, then a command that was only waited for.
      [UNKNOWN, UNKNOWN, PASSED],
      // Left running, run, no such folder, and killed with the session.
      [PASSED, PASSED, "failed, never ran", UNKNOWN],
    ].flat(),
  },
  gemini: {
    "transcript-of-no-and-interruption": [REFUSED, REFUSED, UNKNOWN],
    "transcript-of-no-and-interruption-of-mcp": [REFUSED],
    ...IN_EVERY_HOST,
    ...WITH_STATUS_IN_THE_EVENT,
    "command-denied": [],
    "from-plugin": [DONE, DONE, "failed 1"],
    "interrupt-then-resume": [PASSED, UNKNOWN],
    "mcp-timeout-and-status-like-output": [UNKNOWN, PASSED, "failed 1", "failed 2", "failed 3"],
    "shell-cd": [PASSED],
    "shell-grep-no-match": ["failed 1"],
    "shell-killed-by-signal": ["failed"],
    "shell-timeout": [UNKNOWN],
    subagent: [DONE, "failed 2", DONE, DONE, DONE, DONE, DONE],
  },
};
