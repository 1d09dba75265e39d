import { digestOfJson } from "../../platform/digest.ts";
import type { Mission } from "./definition.ts";
import { MAX_QUANTITY } from "./limits.ts";

const MAX_SLUG_CHARS = 40;
const SUFFIX_CHARS = 6;

/** A task is a mission of one step, which spends no budget and whose facts never go stale. */
export function missionOfTask(title: string): Mission {
  return {
    objective: title,
    stages: ["open", "done"],
    actions: [{ id: "work", from: "open", to: "done", instruction: title, estimate_seconds: 0, weight: 0 }],
    success_question: "Is the task done as it was asked?",
    sources: { principal: "requester", operator: "worker", observer: "reviewer" },
    freshness_seconds: MAX_QUANTITY,
    budget: 0,
  };
}

/** The title's leading words, in any script, joined by dashes. */
function slugOf(title: string): string {
  const [first = "task", ...others] = title.normalize("NFC").toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  let slug = [...first].slice(0, MAX_SLUG_CHARS).join("");
  for (const word of others) {
    if (slug.length + word.length >= MAX_SLUG_CHARS) break;
    slug += `-${word}`;
  }
  return slug;
}

/** The IDs that a task may get, best first. They depend on the request alone, so a retry finds what it added. */
export function* idsForTask(title: string, details: string | undefined): Generator<string> {
  const slug = slugOf(title);
  yield slug;
  const distinct = `${slug}-${digestOfJson([title, details ?? ""]).slice(0, SUFFIX_CHARS)}`;
  yield distinct;
  for (let count = 2;; count++) yield `${distinct}-${count}`;
}
