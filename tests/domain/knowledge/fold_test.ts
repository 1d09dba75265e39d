import { noteStreams } from "../../../src/domain/knowledge/notes.ts";
import { assertFingerprint } from "../../support/fingerprint.ts";

const content = { summary: "s", details: "d", discovery_type: "bug", severity: "low", tags: ["t"], status: "open" };

const events = [
  { kind: "stored", content, links: { response_to: "question", supersedes: "older" } },
  { kind: "updated", changes: { summary: "better", status: "resolved" } },
  // More than the state keeps, so that a change to that number shows.
  ...Array.from({ length: 100 }, (_, n) => ({ kind: "answered", other: `answer-${n}` })),
  { kind: "superseded", other: "newer" },
  { kind: "updated", changes: { status: "archived" } },
  { kind: "superseded", other: "newest" },
];

Deno.test("the note fold changes only with its version", () => {
  const history = events.map((event, at) => ({ ...event, at, by: { uuid: `agent-${at}`, name: "ada" } }));
  assertFingerprint(noteStreams, history, { version: 3, digest: "4cce7797e0468661" });
});
