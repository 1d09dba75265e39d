import * as z from "zod";
import { identifier, prose } from "../../platform/schemas.ts";
import { jsonBytes } from "../../platform/text.ts";
import { MAX_MISSION_BYTES, MAX_PROSE_CHARS, MAX_QUANTITY, MAX_STAGES } from "./limits.ts";

export const quantity: z.ZodNumber = z.number().min(0).refine(
  (n) => n <= MAX_QUANTITY,
  `must be at most ${MAX_QUANTITY}`,
);
const positive = quantity.refine((n) => n > 0, "must be above 0");

export const missionDefaults = {
  budget: quantity.default(300).describe("Seconds of action allowed; 300 is five minutes"),
  estimate_seconds: quantity.default(1).describe("Expected time per action"),
  freshness_seconds: positive.default(3600).describe("How long an observation holds"),
};

export const sourcesShape = {
  principal: identifier.describe("Who authorises the work"),
  operator: identifier.describe("Who does it"),
  observer: identifier.describe("Who checks it; not the operator"),
};

const actionSchema = z.strictObject({
  id: identifier.describe("Unique name"),
  from: identifier.describe("A stage"),
  to: identifier.describe("The next stage"),
  instruction: prose(MAX_PROSE_CHARS).describe("What to do"),
  estimate_seconds: missionDefaults.estimate_seconds,
  weight: quantity.default(1).describe("Budget spent per second"),
});

export const missionShape = z.strictObject({
  objective: prose(MAX_PROSE_CHARS).describe("What the work is for"),
  stages: z.array(identifier).min(2).max(MAX_STAGES).describe("In order, from start to done"),
  actions: z.array(actionSchema).min(1).max(2 * MAX_STAGES).describe("At least one per step"),
  success_question: prose(MAX_PROSE_CHARS).describe("What the observer must answer"),
  sources: z.strictObject(sourcesShape).describe("A label for each role"),
  bindings: z.record(identifier, z.array(identifier).min(1).max(100)).optional()
    .describe("Source label to the agent UUIDs that alone may speak for it"),
  freshness_seconds: missionDefaults.freshness_seconds,
  budget: missionDefaults.budget,
});

export type Mission = z.output<typeof missionShape>;
export type Action = Mission["actions"][number];

interface Fault {
  path: (string | number)[];
  message: string;
}

function indexesOfRepeats(names: string[]): number[] {
  return names.flatMap((name, index) => names.indexOf(name) < index ? [index] : []);
}

function namingFaults({ stages, actions, sources, bindings = {} }: Mission): Fault[] {
  const faults: Fault[] = [];
  for (const index of indexesOfRepeats(stages)) {
    faults.push({ path: ["stages", index], message: "repeats an earlier stage" });
  }
  for (const index of indexesOfRepeats(actions.map(({ id }) => id))) {
    faults.push({ path: ["actions", index, "id"], message: "is used twice" });
  }
  if (sources.operator === sources.observer) {
    faults.push({ path: ["sources", "observer"], message: "must differ from the operator, whose work it checks" });
  }
  for (const label of Object.keys(bindings)) {
    if (!Object.values(sources).includes(label)) {
      faults.push({ path: ["bindings", label], message: "is no source's label" });
    }
  }
  return faults;
}

function routeFaults({ stages, actions }: Mission): Fault[] {
  const faults: Fault[] = [];
  for (const [index, { from, to }] of actions.entries()) {
    if (!stages.includes(from) || stages[stages.indexOf(from) + 1] !== to) {
      faults.push({ path: ["actions", index], message: "must lead from a stage to the next one" });
    }
  }
  for (const stage of stages.slice(0, -1)) {
    if (!actions.some(({ from }) => from === stage)) {
      faults.push({ path: ["actions"], message: `no action leads from stage "${stage}"` });
    }
  }
  return faults;
}

/** What makes a well-typed mission impossible to carry out. */
export function faultsOf(mission: Mission): Fault[] {
  const faults = namingFaults(mission);
  if (jsonBytes(mission) > MAX_MISSION_BYTES) {
    faults.push({ path: [], message: `a mission holds at most ${MAX_MISSION_BYTES} bytes; shorten its texts` });
  }
  // The route is checked last, because a repeated stage would make good actions look wrong.
  return faults.length > 0 ? faults : routeFaults(mission);
}

export const missionSchema: z.ZodType<Mission> = missionShape.superRefine((mission, context) => {
  for (const fault of faultsOf(mission)) context.addIssue({ code: "custom", ...fault });
});
