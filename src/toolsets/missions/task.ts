import * as z from "zod";
import { VERIFIERS } from "../../domain/missions/events.ts";
import {
  MAX_DEPENDENCIES,
  MAX_PROJECT_CHARS,
  MAX_PROSE_CHARS,
  MAX_TITLE_CHARS,
  PRIORITIES,
} from "../../domain/missions/limits.ts";
import { WORK_STATES } from "../../domain/missions/work_state.ts";
import { identifier, MAX_ID_CHARS, proofShape, prose } from "../../platform/schemas.ts";
import { toolsFor, WRITES_ONCE } from "../../tools/tool.ts";
import { runTaskAction, TASK_ACTIONS } from "../../workflows/tasks/task_actions.ts";
import type { ToolContext } from "../context.ts";

const text = prose(MAX_PROSE_CHARS).optional();

export const task = toolsFor<ToolContext>()({
  name: "task",
  description:
    "Track work so that it survives interruption. Call start with a title before a piece of work, and finish with a summary after it. start alone takes the next ready task. note records progress, release gives a task back, add queues one, review judges another's, list shows what is in hand. Needs no onboarding.",
  annotations: WRITES_ONCE,
  input: z.strictObject({
    action: z.enum(TASK_ACTIONS).describe("What to do"),
    mission_id: identifier.optional().describe("The task; default: your open one"),
    title: prose(MAX_TITLE_CHARS).optional().describe("add, start: what is wanted"),
    details: text.describe("add, start: more of it"),
    after: z.array(identifier).max(MAX_DEPENDENCIES).optional().describe("add, start, release: IDs to wait for"),
    priority: z.int().min(PRIORITIES.first).max(PRIORITIES.last).optional().describe(
      "add, start: 0 is first; default 2",
    ),
    reviewer: z.enum(VERIFIERS).optional().describe("add, start: the least that may complete it"),
    project: prose(MAX_PROJECT_CHARS).optional().describe("A folder or label; default: this session's"),
    take_over: z.boolean().optional().describe("start: take it from its holder"),
    text: text.describe("note, release, review: what you did or found"),
    summary: text.describe("finish: what you did"),
    confidence: z.number().min(0).max(1).optional().describe("finish: that it will be accepted"),
    unverified_reason: text.describe("finish: why it cannot be checked; a person then reviews"),
    accepted: z.boolean().optional().describe("review: your answer"),
    state: z.enum(WORK_STATES).optional().describe("list: only these"),
    cursor: z.string().max(2 * MAX_ID_CHARS).optional().describe("list: the last next_cursor"),
    ...proofShape,
  }),
  // Open, and small: the other fields depend on the action.
  output: z.looseObject({
    mission_id: z.string().nullable().optional(),
    state: z.string().optional(),
    verified_by: z.string().optional(),
    next_action: z.string().optional(),
  }),
  run: async (request, context) => ({ ...await runTaskAction(request, context) }),
});
