import * as z from "zod";
import { missionSchema, missionShape } from "../../domain/missions/definition.ts";
import { createMission, loadMission } from "../../domain/missions/journal.ts";
import { lessonSchema } from "../../domain/missions/lesson.ts";
import { MAX_PROSE_CHARS } from "../../domain/missions/limits.ts";
import { listEvents, listingSchema, listMissions } from "../../domain/missions/listing.ts";
import { snapshotSchema, takeSnapshot } from "../../domain/missions/snapshot.ts";
import { submittedEvent } from "../../domain/missions/submitted_events.ts";
import { missionFrom, templateSchema } from "../../domain/missions/template.ts";
import { WORK_STATES } from "../../domain/missions/work_state.ts";
import { identifier, proofShape, prose } from "../../platform/schemas.ts";
import { jsonBytes } from "../../platform/text.ts";
import { READS, type Tool, toolsFor, WRITES_ONCE } from "../../tools/tool.ts";
import { recordAndSnapshot, recordedSchema } from "../../workflows/missions/record_and_snapshot.ts";
import { exportLesson } from "../../workflows/missions/share_lesson.ts";
import type { ToolContext } from "../context.ts";
import { task } from "./task.ts";

const MAX_BATCH_EVENTS = 1000;
const MAX_CHECKS_BYTES = 16_000;

const tool = toolsFor<ToolContext>();

const missionId = identifier.describe("As given to create");

const template = tool({
  name: "template",
  description:
    "Start here for a task that must survive interruption and be checked by someone else. Drafts a mission and stores nothing: edit the result if needed, then pass it to create. A budget of 300 means five minutes of action.",
  annotations: READS,
  input: templateSchema,
  output: missionShape,
  run: missionFrom,
});

const create = tool({
  name: "create",
  description: "Store a mission. Returns a snapshot: follow its next_action. Safe to repeat.",
  annotations: WRITES_ONCE,
  input: z.strictObject({
    mission_id: identifier.describe("A stable name of your choice"),
    mission: missionSchema.describe("What template returned"),
  }),
  output: snapshotSchema,
  run: ({ mission_id, mission }, { store }) =>
    store.write(async (tx) => takeSnapshot(tx, await createMission(tx, mission_id, mission))),
});

const record = tool({
  name: "record",
  description:
    "Append events to a mission, all or none, and get the next snapshot. observe needs fact, value, source, evidence: record only what was really seen. If the reply is lost, resend the identical call.",
  annotations: WRITES_ONCE,
  input: z.strictObject({
    mission_id: missionId,
    revision: z.int().min(0).describe("From the last snapshot"),
    events: z.array(submittedEvent).min(1).max(MAX_BATCH_EVENTS).describe("In order; start from suggested_events"),
    ...proofShape,
  }),
  output: recordedSchema,
  run: (batch, context) => context.store.write((tx) => recordAndSnapshot(tx, batch, context)),
});

const snapshot = tool({
  name: "snapshot",
  description:
    "What to do next in a mission, and why. Call it after any restart or doubt, and follow next_action until decision is complete. Writes nothing.",
  annotations: READS,
  input: z.strictObject({
    mission_id: missionId,
    at: z.number().min(0).optional().describe("Time to judge at; default now"),
  }),
  output: snapshotSchema,
  run: ({ mission_id, at }, { store }) =>
    store.read(async (tx) => takeSnapshot(tx, await loadMission(tx, mission_id), at)),
});

const lesson = tool({
  name: "lesson",
  description:
    "Export a completed mission as a practice case: your context and checks, with the observations that support it.",
  annotations: WRITES_ONCE,
  input: z.strictObject({
    mission_id: missionId,
    context: prose(MAX_PROSE_CHARS).describe("When this lesson applies"),
    checks: z.array(prose(1000)).max(100)
      .refine((checks) => jsonBytes(checks) <= MAX_CHECKS_BYTES, `must hold at most ${MAX_CHECKS_BYTES} bytes`)
      .describe("What to verify next time"),
    share: z.boolean().optional().describe("Also store it as a shared note"),
    ...proofShape,
  }),
  output: z.object({
    cases: z.array(lessonSchema),
    verification: lessonSchema.shape.verification,
    verified_by: lessonSchema.shape.verified_by,
    discovery_id: z.string().optional(),
  }),
  run: (request, context) => exportLesson(context.store, request, context),
});

const missions = tool({
  name: "missions",
  description: "List missions with their decisions, to find unfinished work.",
  annotations: READS,
  input: z.strictObject({
    mission_id: identifier.optional().describe("Give this mission's definition and events"),
    state: z.enum(WORK_STATES).optional().describe("Only these"),
    cursor: identifier.optional().describe("The last next_cursor"),
  }),
  output: listingSchema,
  run: ({ mission_id, state, cursor }, { store }) =>
    store.read((tx) => mission_id === undefined ? listMissions(tx, cursor, state) : listEvents(tx, mission_id, cursor)),
});

export const missionTools: Tool<ToolContext>[] = [template, create, record, snapshot, lesson, missions, task];
