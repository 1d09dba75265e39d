import type { Kind } from "../model.ts";

interface KindWords {
  title: string;
  one: string;
  many: string;
  /** For a reader who has not read the manual. */
  about: string;
  howToBegin: string;
}

export const KIND_WORDS: Record<Kind, KindWords> = {
  work: {
    title: "Work",
    one: "task or mission",
    many: "tasks and missions",
    about: "Tasks, and missions with stages. Each says on whose word it is done.",
    howToBegin: "Give an agent a task with the command mission add.",
  },
  checks: {
    title: "Checks",
    one: "check",
    many: "checks",
    about: "Commands whose success a project asks for. A run speaks only of the files that it ran on: " +
      "for the files as they are now, run check status.",
    howToBegin: "In a project, the command check init names its checks.",
  },
  operations: {
    title: "Operations",
    one: "operation",
    many: "operations",
    about: "Calls that must never run twice. An uncertain one may or may not have happened.",
    howToBegin: "A once rule in a project's packr.jsonc puts a command here.",
  },
  reviews: {
    title: "Reviews",
    one: "review",
    many: "reviews",
    about: "An agent's account of what went wrong, another agent's answer, and the conditions that they agree on.",
    howToBegin: "A paused agent can ask for one.",
  },
  agents: {
    title: "Agents",
    one: "agent",
    many: "agents",
    about: "Who did the work, what each said, and whether its results bore that out.",
    howToBegin: "One appears when a session starts in a host that has the plugin.",
  },
  knowledge: {
    title: "Knowledge",
    one: "note",
    many: "notes",
    about: "Notes that agents left for one another.",
    howToBegin: "Agents write them with the knowledge tool.",
  },
};

export function counted(count: number, { one, many }: Pick<KindWords, "one" | "many">): string {
  return `${count.toLocaleString()} ${count === 1 ? one : many}`;
}
