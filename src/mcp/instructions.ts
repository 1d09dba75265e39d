import type { Profile, ShownTool } from "../tools/profiles.ts";

/** Each paragraph is sent only if the tool beside it is offered. All together must stay within 1,000 characters. */
const PARAGRAPHS: [tool: string, text: string][] = [
  [
    "task",
    "Track each piece of work with task: start with a title (or alone, for the next ready task), note progress, and " +
    "finish with an honest summary. No other call need come first. Say that work is done only when its state is done. " +
    "After a restart or in doubt, task list says what is in hand.",
  ],
  ["template", "For work with stages and a budget, use template, create, record and snapshot."],
  [
    "process_agent_update",
    "In long work, call process_agent_update with an honest confidence, and act on the verdict; if paused, call " +
    "self_recovery. With hooks, pass no ID. Without, pass the client_session_id that task or onboard gave you.",
  ],
  ["leave_note", "Try search_knowledge_graph before a hard problem, and leave_note after it."],
  [
    "vibepackr.sdk.analyze",
    "For registered APIs, architecture snapshots or the control plane, start with the vibepackr setup status tool. " +
    "Give each new call a new operation_ref. Reuse one only to retry: it never runs twice.",
  ],
];

const ON_REFUSALS = "A refusal has a code and a next_action: follow it, and do not repeat the call unchanged.";

/** What a host puts before its model, to say when to use which tool. */
export function instructionsFor(offered: readonly ShownTool[], profile: Profile): string {
  const names = new Set(offered.map(({ name }) => name));
  const paragraphs = PARAGRAPHS.filter(([tool]) => names.has(tool)).map(([, text]) => text);
  if (profile === "compact") paragraphs.push("Only the everyday tools are listed.");
  return [...paragraphs, ON_REFUSALS].join("\n");
}
