import * as z from "zod";
import { jsonPath } from "../../platform/json.ts";
import { refuseProblems } from "../../platform/refusal.ts";
import { prose } from "../../platform/schemas.ts";
import { faultsOf, type Mission, missionDefaults, missionShape, sourcesShape } from "./definition.ts";
import { MAX_PROSE_CHARS, MAX_STAGES } from "./limits.ts";

export const templateSchema = z.strictObject({
  objective: missionShape.shape.objective,
  stages: missionShape.shape.stages,
  instructions: z.array(prose(MAX_PROSE_CHARS)).max(MAX_STAGES).describe("One per step between stages"),
  success_question: missionShape.shape.success_question,
  ...sourcesShape,
  bindings: missionShape.shape.bindings,
  ...missionDefaults,
});

export function missionFrom(template: z.output<typeof templateSchema>): Mission {
  const { objective, stages, instructions, success_question, principal, operator, observer } = template;
  const steps = stages.length - 1;
  if (instructions.length !== steps) {
    const message = `${stages.length} stages need ${steps} instructions, one per step; got ${instructions.length}`;
    throw refuseProblems("INVALID_ARGUMENTS", [{ path: "instructions", message }]);
  }
  const mission: Mission = {
    objective,
    stages,
    actions: instructions.map((instruction, index) => ({
      id: `step-${index + 1}`,
      from: stages[index] as string,
      to: stages[index + 1] as string,
      instruction,
      estimate_seconds: template.estimate_seconds,
      weight: 1,
    })),
    success_question,
    sources: { principal, operator, observer },
    bindings: template.bindings,
    freshness_seconds: template.freshness_seconds,
    budget: template.budget,
  };
  // The template takes the three sources as top-level arguments, so their faults are named that way.
  const problems = faultsOf(mission).map(({ path, message }) => ({
    path: jsonPath(path.filter((key) => key !== "sources")),
    message,
  }));
  if (problems.length > 0) throw refuseProblems("INVALID_ARGUMENTS", problems);
  return mission;
}
