import * as z from "zod";
import type { Policy } from "../../src/config/policy.ts";
import { SimulatedAgent } from "../driver/simulated_agent.ts";

const stepSchema = z.tuple([z.string(), z.number(), z.number(), z.boolean()]);
export const runSchema = z.object({ source: z.string(), success: z.boolean(), steps: z.array(stepSchema) });

type Step = z.output<typeof stepSchema>;
export type Run = z.output<typeof runSchema>;

/** The index of the step at which a run is paused, or -1. */
export type Rule = (steps: Step[]) => number;

/** One check-in a step, with no confidence and no time between them: the runs record neither. */
export function modelRule(policy: Policy): Rule {
  return (steps) => {
    const agent = new SimulatedAgent(policy);
    return steps.findIndex(([tool, call, result, ok]) =>
      agent.checkIn(undefined, { tool, is_bad: !ok, call_digest: `${call}`, result_digest: `${result}` }) === "pause"
    );
  };
}

const same = (a: Step, b: Step): boolean => a[1] === b[1] && a[2] === b[2];

function simpleRule(repeats: number, errors: number, stale: number, onlyResult = false): Rule {
  return (steps) => {
    let [errorRun, staleRun] = [0, 0];
    return steps.findIndex((step, index) => {
      const calls = steps.slice(Math.max(0, index - 11), index + 1).filter((other) => other[1] === step[1]);
      const alike = calls.filter((other) => same(other, step)).length;
      errorRun = step[3] ? 0 : errorRun + 1;
      staleRun = steps.findIndex((other) => same(other, step)) < index ? staleRun + 1 : 0;
      return (alike >= repeats && (!onlyResult || alike === calls.length)) || errorRun >= errors || staleRun >= stale;
    });
  };
}

export const SIMPLE_RULES: Record<string, Rule> = {
  "One call and result 5 times in 12 steps, 8 errors in a row, or 5 steps with nothing new": simpleRule(5, 8, 5),
  "The same with 4, 7 and 4": simpleRule(4, 7, 4),
  "One call 4 times in 12 steps with one result only, or 4 steps with nothing new": simpleRule(4, Infinity, 4, true),
};
