import * as z from "zod";
import { identifier, prose } from "../../platform/schemas.ts";
import { jsonBytes } from "../../platform/text.ts";
import { MAX_QUANTITY } from "./events.ts";

export const MAX_STAGES = 100;
export const MAX_PROSE_CHARS = 4000;
const MAX_MISSION_BYTES = 40_000;

export const quantity: z.ZodNumber = z.number().min(0).refine(
  (n) => n <= MAX_QUANTITY,
  `must be at most ${MAX_QUANTITY}`,
);
const positive = quantity.refine((n) => n > 0, "must be above 0");

export const missionDefaults = {
  budget: quantity.default(300),
  estimate_seconds: quantity.default(1),
  freshness_seconds: positive.default(3600),
};

const actionSchema = z.strictObject({
  id: identifier,
  from: identifier,
  to: identifier,
  instruction: prose(MAX_PROSE_CHARS),
  estimate_seconds: missionDefaults.estimate_seconds,
  weight: quantity.default(1),
});

export const missionShape = z.strictObject({
  objective: prose(MAX_PROSE_CHARS),
  stages: z.array(identifier).min(2).max(MAX_STAGES),
  actions: z.array(actionSchema).min(1).max(2 * MAX_STAGES),
  success_question: prose(MAX_PROSE_CHARS),
  sources: z.strictObject({ principal: identifier, operator: identifier, observer: identifier }),
  bindings: z.record(identifier, z.array(identifier).min(1).max(100)).optional()
    .describe("Source label to the agent UUIDs that alone may speak for it"),
  freshness_seconds: missionDefaults.freshness_seconds,
  budget: missionDefaults.budget,
});

export type Mission = z.output<typeof missionShape>;
export type Action = Mission["actions"][number];

export interface Fault {
  path: (string | number)[];
  message: string;
}

function repeats(names: string[]): number[] {
  return names.flatMap((name, index) => names.indexOf(name) < index ? [index] : []);
}

/** What makes a well-typed mission impossible to carry out. */
export function faultsOf(mission: Mission): Fault[] {
  const { stages, actions, sources } = mission;
  const faults: Fault[] = [
    ...repeats(stages).map((index) => ({ path: ["stages", index], message: "repeats an earlier stage" })),
    ...repeats(actions.map(({ id }) => id)).map((index) => ({
      path: ["actions", index, "id"],
      message: "is used twice",
    })),
  ];
  if (sources.operator === sources.observer) {
    faults.push({ path: ["sources", "observer"], message: "must differ from the operator, whose work it checks" });
  }
  for (const label of Object.keys(mission.bindings ?? {})) {
    if (!Object.values(sources).includes(label)) {
      faults.push({ path: ["bindings", label], message: "is no source's label" });
    }
  }
  if (jsonBytes(mission) > MAX_MISSION_BYTES) {
    faults.push({ path: [], message: `a mission holds at most ${MAX_MISSION_BYTES} bytes; shorten its texts` });
  }
  if (faults.length > 0) return faults;
  actions.forEach(({ from, to }, index) => {
    if (!stages.includes(from) || stages[stages.indexOf(from) + 1] !== to) {
      faults.push({ path: ["actions", index], message: "must lead from a stage to the next one" });
    }
  });
  for (const stage of stages.slice(0, -1)) {
    if (!actions.some(({ from }) => from === stage)) {
      faults.push({ path: ["actions"], message: `no action leads from stage "${stage}"` });
    }
  }
  return faults;
}

export const missionSchema: z.ZodType<Mission> = missionShape.superRefine((mission, context) => {
  for (const fault of faultsOf(mission)) context.addIssue({ code: "custom", ...fault });
});
