// Some of our sentences are written for an agent, and stored whole: a verdict's reasons, with their scores, and a
// rejection with no reason. This says them again for a person.
import { percent } from "../../platform/wording.ts";

const REWORDINGS: [RegExp, (...parts: string[]) => string][] = [
  [
    /(\d+) recent calls repeated an earlier call and its result, last with (.*?): loop score [\d.]+, pause at [\d.]+\./gs,
    (count, tool) =>
      `It went round in circles: ${count} recent calls repeated an earlier one and got the same result, the last with ${tool}.`,
  ],
  [
    /(\d+) of the last (\d+) outcomes failed, by (an observer's receipt|your report), after a mean confidence of ([\d.]+): overclaim [\d.]+, pause at [\d.]+\./g,
    (failed, all, witness, sure) =>
      `It was too sure of its work: ${failed} of its last ${all} results failed, ${
        witness === "your report" ? "by its own account" : "as others saw"
      }, though it had been ${percent(Number(sure))} sure on average.`,
  ],
  [
    /(\d+) tries of one (.*?) call failed alike, with waits between: pause at \d+\./gs,
    (count, tool) => `It kept waiting and trying again: one ${tool} call failed in the same way ${count} times.`,
  ],
  [/(\d+) outcomes failed in a row\./g, (count) => `Its last ${count} tests or tasks all failed.`],
  [
    /Paused (\d+) times within (\d+) check-ins\./g,
    (count, turns) => `It was paused ${count} times in ${turns} turns of work.`,
  ],
  [/A person rejected it, and gave no reason\. Ask them what is wanting\./g, () => "No reason was given."],
];

/** Any other text, such as a person's own reason, stays as it is. */
export function inPlainWords(reason: string): string {
  return REWORDINGS.reduce(
    (text, [pattern, reword]) => text.replace(pattern, (_, ...parts: string[]) => reword(...parts)),
    reason,
  );
}
