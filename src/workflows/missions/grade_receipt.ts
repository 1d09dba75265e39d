import { randomUUID } from "node:crypto";
import type { AdapterLinks } from "../../toolsets/adapter/context.ts";
import { judge, loadAgent, peekAgent } from "../agents/agent_stream.ts";
import { type Carried, identityRequired, resolveCaller } from "../../domain/agents/callers.ts";
import { noteStreams, storeNote } from "../../domain/knowledge/notes.ts";
import { permitWork } from "../recovery/permit_work.ts";
import type { MissionLinks } from "../../domain/missions/links.ts";
import { digestOfJson } from "../../platform/digest.ts";
import { clip, clipBytes } from "../../platform/text.ts";
import { policyOf } from "../../config/policy.ts";
import type { Setup } from "../../config/setup.ts";
import type { Transaction } from "../../store/store.ts";
import { loadStream } from "../../store/streams.ts";

const ATTEMPT_DIGEST_CHARS = 16;

/** How missions and the adapter reach governance, for one connection. */
export function linksFor(setup: Setup, carried: Carried): MissionLinks & AdapterLinks {
  return {
    async actorOf(tx, proof) {
      const session = (await resolveCaller(tx, proof, carried))?.session;
      if (!session) return undefined;
      // Ancestry never changes, so reading it takes no lock.
      const agent = await peekAgent(tx, session.agent_id);
      return {
        uuid: session.agent_id,
        ancestors: agent?.state.ancestors ?? [],
        weak: session.assurance === "weak" || undefined,
      };
    },

    permit: (tx: Transaction, actor: { uuid: string } | undefined, work: "begin" | "operation") =>
      permitWork(tx, actor?.uuid, work, carried, setup),

    async grade(tx, { attempt, worker, reporter, independent, accepted, evidence }) {
      const agent = await loadAgent(tx, worker);
      const grade = {
        type: accepted ? "task_completed" as const : "task_failed" as const,
        observed: independent,
        sampled: true,
        confidence: agent.state.evidence.confidence,
        prediction: agent.state.prediction,
        attempt: digestOfJson(attempt).slice(0, ATTEMPT_DIGEST_CHARS),
      };
      const outcome = {
        kind: "outcome" as const,
        outcome_id: randomUUID(),
        grade,
        reporter,
        detail: clip(evidence, 1000),
      };
      await judge(tx, agent, { ...outcome, at: await tx.now() }, policyOf(setup.settings.policy));
    },

    async share(tx, actor, { mission_id, context, checks, verification, journal_digest }) {
      if (!actor) throw identityRequired(carried);
      // Named by its content, so that a retry finds the note that it has already stored.
      const id = `lesson-${digestOfJson([journal_digest, context, checks]).slice(0, 20)}`;
      if (await loadStream(tx, noteStreams, id)) return id;
      const author = { uuid: actor.uuid, name: (await loadAgent(tx, actor.uuid)).state.name };
      const source = `Mission ${mission_id}, ${verification}, journal ${journal_digest}`;
      const details = clipBytes([source, context, ...checks.map((check) => `- ${check}`)].join("\n"), 30_000);
      const content = {
        summary: clip(context, 1000),
        details,
        discovery_type: "lesson",
        tags: ["lesson"],
        status: "open" as const,
      };
      return (await storeNote(tx, author, content, {}, id)).id;
    },
  };
}
