// Finds a check among all that a line runs, scripts included: whole, in part, or in a form that does not count.
import { runnerCallIn } from "../../adapters/runners/options.ts";
import { type Step, stepsOf, withInnerSteps } from "../../adapters/scripts/steps.ts";
import { literalWord } from "../../adapters/shell/command.ts";
import { type Likeness, likenessOf, type Lookups, possiblyWrapped } from "./commands.ts";

/** These prepare a script's shell, or only talk. */
const DOES_NOTHING = /^(cd|pushd|popd|set-location|echo|printf|set|export|true|:)$/i;

export function doesSomething({ words, command }: Step): boolean {
  return !DOES_NOTHING.test(words[0] ?? "") || command.writesFile;
}

/** The programs that the steps come down to. */
export function leavesOf(steps: Step[]): Step[] {
  return withInnerSteps(steps).filter((step) => !step.steps && doesSomething(step));
}

const TEST_WORD = /(^|[^a-z])(tests?|specs?|e2e)([^a-z]|$)/i;

export function isTestStep({ words, script }: Step): boolean {
  if (script) return script.names.some((name) => TEST_WORD.test(name) && !/lint|type|format/.test(name));
  const call = runnerCallIn(words);
  if (call?.runner === "maven" || call?.runner === "gradle") {
    return call.widening.length > 0 || TEST_WORD.test(call.operands.join(" "));
  }
  return call !== undefined || /^(tox|nox)$/.test(words[0] ?? "") ||
    TEST_WORD.test(words[0]?.split("/").slice(-2).join("/") ?? "") ||
    /^(test|spec)$/.test(words[1] ?? "") &&
      /^(rake|rails|swift|zig|sbt|lein|ng|dart|flutter|bazel|stack|cabal)$/.test(words[0] ?? "");
}

export type Found =
  /** `step` is a part that is exactly one of the check's own steps, so that its failure is the check's. */
  | { scope: "whole" | "step" | "part"; steps: Step[]; isWider: boolean; spelling?: number }
  | { scope: "other"; why: string };

/** The line's steps that together do all of `wanted`, in its order and before the place `end`. The latest are taken. */
function covering(wanted: Step[], given: Step[], end: number, lookups: Lookups): Step[] | undefined {
  const found: Step[] = [];
  for (const step of wanted.filter(doesSomething).toReversed()) {
    const before = given.slice(0, found[0] ? given.indexOf(found[0]) : end);
    const same = before.findLast((one) => likenessOf(step, one, lookups)?.kind === "same");
    const steps = same ? [same] : step.steps && covering(step.steps, given, before.length, lookups);
    if (!steps) return undefined;
    found.unshift(...steps);
  }
  return found.length > 0 ? found : undefined;
}

function behindUnknownWrapper(wanted: Step[], line: Step[], lookups: Lookups): Found | undefined {
  for (const step of line.filter(({ script }) => !script)) {
    for (const { wrapper, words } of possiblyWrapped(step)) {
      const inner = withInnerSteps(stepsOf([{ ...step.command, words: words.map(literalWord) }]));
      if (!wanted.some((one) => inner.some((other) => likenessOf(one, other, lookups)?.kind === "same"))) continue;
      const why = `it runs behind ${JSON.stringify(wrapper.slice(0, 60))}, which may not keep its exit code. ` +
        'If it does, your person can list it under "wrappers" in packr.jsonc';
      return { scope: "other", why };
    }
  }
  return undefined;
}

/** `spellings` holds the steps of each of the check's commands. Undefined if the line has nothing to do with it. */
export function findCheck(spellings: Step[][], line: Step[], lookups: Lookups): Found | undefined {
  const given = withInnerSteps(line);
  const everyStep = withInnerSteps(spellings.flat());
  const isWider = (one: Step): boolean => {
    const same = everyStep.map((step) => likenessOf(step, one, lookups)).filter((likeness) =>
      likeness?.kind === "same"
    );
    return same.every((likeness) => likeness.isWider);
  };
  for (const [spelling, wanted] of spellings.entries()) {
    const steps = covering(wanted, given, given.length, lookups);
    if (steps) return { scope: "whole", steps, spelling, isWider: steps.some(isWider) };
  }

  // Of a longer script only the tests are a part: to run its compiler alone says nothing of them.
  const telling = spellings.flatMap((spelling) => {
    const [tests, leaves] = [withInnerSteps(spelling).filter(isTestStep), leavesOf(spelling)];
    return [...new Set([...spelling.length === 1 ? spelling : [], ...tests, ...leaves.length === 1 ? leaves : []])];
  });
  const alike = given.toReversed().flatMap((step) =>
    telling.map((one): [Step, Likeness | undefined] => [step, likenessOf(one, step, lookups)])
  );
  for (const [kind, scope] of [["same", "step"], ["part", "part"]] as const) {
    const [step] = alike.find(([, likeness]) => likeness?.kind === kind) ?? [];
    if (step) return { scope, steps: [step], isWider: kind === "same" && isWider(step) };
  }
  // The outermost is named, since that is what the agent typed.
  const odd = alike.map(([, likeness]) => likeness).findLast((likeness) => likeness?.kind === "other");
  return odd ? { scope: "other", why: odd.why } : behindUnknownWrapper(telling, line, lookups);
}
