import type { Profile, ShownTool } from "../tools/profiles.ts";

/** Each paragraph is sent only if the tool beside it is offered. All together must stay within 1,000 characters. */
const PARAGRAPHS: [tool: string, text: string][] = [
  [
    "missions",
    "For multi-step work that must survive interruption: missions finds unfinished work, template then create " +
    "start it, record reports progress, and snapshot says what is next after a restart or in doubt.",
  ],
  [
    "onboard",
    "Call onboard once, to name yourself. With hooks, this host session is one agent: pass no ID. Without hooks, " +
    "pass the client_session_id it returns. After each unit of work call process_agent_update with an honest " +
    "confidence, and act on the verdict; if paused, call self_recovery. Try search_knowledge_graph before a hard " +
    "problem, and leave_note after it.",
  ],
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
