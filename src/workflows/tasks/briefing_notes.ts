import { basename } from "node:path";
import { isPerson } from "../../domain/knowledge/events.ts";
import { weightiestNotes } from "../../domain/knowledge/weightiest.ts";
import type { Transaction } from "../../store/store.ts";

const BRIEFED_NOTES = 3;
const SUMMARY_BYTES = 200;
const LABEL_BYTES = 50;

/** The briefing's section of notes. `quoted` makes a text safe to show there. */
export async function notesSection(
  tx: Transaction,
  projects: string[] | undefined,
  quoted: (text: string, maxBytes: number) => string,
): Promise<{ heading: string; lines: string[] }> {
  const lines = (await weightiestNotes(tx, projects, BRIEFED_NOTES)).map(({ id, state }) => {
    const { author, severity, project, summary } = state;
    const facts = [
      isPerson(author) ? "by a person" : "by an agent",
      severity,
      !projects && project && `in ${quoted(basename(project), LABEL_BYTES)}`,
    ];
    return `- ${id} (${facts.filter(Boolean).join(", ")}): ${quoted(summary, SUMMARY_BYTES)}`;
  });
  return { heading: "Weightiest open notes. search_knowledge_graph finds others", lines };
}
