import * as z from "zod";
import { snapshotTime } from "../../domain/missions/clocks.ts";
import { MAX_PROSE_CHARS, missionSchema, missionShape } from "../../domain/missions/definition.ts";
import { createMission, loadMission, type MissionStream } from "../../domain/missions/journal.ts";
import { caseOf, caseSchema } from "../../domain/missions/lesson.ts";
import { listEvents, listingSchema, listMissions } from "../../domain/missions/listing.ts";
import { type Snapshot, snapshotOf, snapshotSchema } from "../../domain/missions/snapshot.ts";
import { submittedEvent } from "../../domain/missions/submitted_events.ts";
import { missionFrom, templateSchema } from "../../domain/missions/template.ts";
import { identifier, proofShape, prose } from "../../platform/schemas.ts";
import { jsonBytes } from "../../platform/text.ts";
import type { Transaction } from "../../store/store.ts";
import { fitting, MAX_RESULT_BYTES } from "../../tools/paging.ts";
import { READS, type Tool, toolsFor, WRITES_ONCE } from "../../tools/tool.ts";
import { recordBatch } from "../../workflows/missions/record_batch.ts";
import { shareLesson } from "../../workflows/missions/share_lesson.ts";
import type { ToolContext } from "../context.ts";

const MAX_BATCH_EVENTS = 1000;
const MAX_CHECKS_BYTES = 16_000;

const tool = toolsFor<ToolContext>();

async function snapshotAt(tx: Transaction, stream: MissionStream, at?: number): Promise<Snapshot> {
  return snapshotOf(stream, snapshotTime(stream.state, at, await tx.now()));
}

const template = tool({
  name: "template",
  description:
    "Start here for a task that must survive interruption and be checked by someone else. Drafts a mission and stores nothing: edit the result if needed, then pass it to create. budget is in seconds of action, so the default 300 means five minutes.",
  annotations: READS,
  input: templateSchema,
  output: missionShape,
  run: missionFrom,
});

const create = tool({
  name: "create",
  description:
    "Store a mission from template under a stable ID. Returns a snapshot: follow its next_action. Safe to repeat.",
  annotations: WRITES_ONCE,
  input: z.strictObject({ mission_id: identifier, mission: missionSchema }),
  output: snapshotSchema,
  run: ({ mission_id, mission }, { store }) =>
    store.write(async (tx) => snapshotAt(tx, await createMission(tx, mission_id, mission))),
});

const record = tool({
  name: "record",
  description:
    "Append events to a mission, all or none, and get the next snapshot. Start from the last snapshot's revision and suggested_events. observe needs fact, value, source, evidence: record only what was really seen. Record begin before acting, and end (with begin_id) after. Leave out at. If the reply is lost, resend the identical call.",
  annotations: WRITES_ONCE,
  input: z.strictObject({
    mission_id: identifier,
    revision: z.int().min(0),
    events: z.array(submittedEvent).min(1).max(MAX_BATCH_EVENTS),
    ...proofShape,
  }),
  output: snapshotSchema.extend({
    replayed: z.boolean(),
    events: z.array(z.object({ id: z.string(), at: z.number() })),
    events_omitted: z.int().optional(),
  }),
  run: (batch, connection) =>
    connection.store.write(async (tx) => {
      const { stream, events, replayed } = await recordBatch(tx, batch, connection);
      const result = { ...await snapshotAt(tx, stream), replayed, events: [], events_omitted: events.length };
      const stamps = fitting(events.map(({ id, at }) => ({ id, at })), MAX_RESULT_BYTES - jsonBytes(result));
      return { ...result, events: stamps, events_omitted: events.length - stamps.length || undefined };
    }),
});

const snapshot = tool({
  name: "snapshot",
  description:
    "What to do next in a mission, and why. Call it after any restart or doubt, and follow next_action until decision is complete. Writes nothing.",
  annotations: READS,
  input: z.strictObject({ mission_id: identifier, at: z.number().min(0).optional() }),
  output: snapshotSchema,
  run: ({ mission_id, at }, { store }) =>
    store.read(async (tx) => snapshotAt(tx, await loadMission(tx, mission_id), at)),
});

const lesson = tool({
  name: "lesson",
  description:
    "Export a completed mission as a practice case: your context and checks, with the observations that support it. share also stores it as knowledge.",
  annotations: WRITES_ONCE,
  input: z.strictObject({
    mission_id: identifier,
    context: prose(MAX_PROSE_CHARS),
    checks: z.array(prose(1000)).max(100)
      .refine((checks) => jsonBytes(checks) <= MAX_CHECKS_BYTES, `must hold at most ${MAX_CHECKS_BYTES} bytes`),
    share: z.boolean().optional(),
    ...proofShape,
  }),
  output: z.object({
    cases: z.array(caseSchema),
    verification: caseSchema.shape.verification,
    discovery_id: z.string().optional(),
  }),
  run: ({ mission_id, context, checks, share, ...proof }, connection) =>
    connection.store[share ? "write" : "read"](async (tx) => {
      const practice = await caseOf(tx, mission_id, context, checks);
      const discovery_id = share ? await shareLesson(tx, practice, proof, connection) : undefined;
      return { cases: [practice], verification: practice.verification, discovery_id };
    }),
});

const missions = tool({
  name: "missions",
  description:
    "List missions with their decisions, to find unfinished work. With mission_id: its definition and events. Pass next_cursor as cursor for more.",
  annotations: READS,
  input: z.strictObject({ mission_id: identifier.optional(), cursor: identifier.optional() }),
  output: listingSchema,
  run: ({ mission_id, cursor }, { store }) =>
    store.read((tx) => mission_id === undefined ? listMissions(tx, cursor) : listEvents(tx, mission_id, cursor)),
});

export const missionTools: Tool<ToolContext>[] = [template, create, record, snapshot, lesson, missions];
