// Advice is written once, for the full tool list. Under the compact profile, all that is sent to a model is searched here
// for the tools that it cannot see. Users' text is searched with ours, so a find only ever adds a sentence.
import { commandFor, type Setup } from "../config/setup.ts";
import { isObject } from "../platform/json.ts";
import { LISTED_TOOLS } from "../tools/listed_tools.ts";
import { EVERYDAY_TOOLS } from "../tools/profiles.ts";

const UNLISTED_NAME = LISTED_TOOLS
  .filter(({ name }) => !EVERYDAY_TOOLS.includes(name))
  .map(({ name }) => name.replaceAll(".", "[._ ]"))
  .join("|");

/** Some names are plain words too. One counts as a name unless it reads as a noun, as in "another agent". */
const NOUN_MARKER = String.raw`\b(?:[Aa]n?|[Aa]nother|[Tt]he|[Tt]his|[Yy]our|[Ee]ach) `;
const MENTION = new RegExp(
  String.raw`(?<![\w/\\-]|${NOUN_MARKER})(?:${UNLISTED_NAME})(?![\w/\\-]|'s)|\b(?:${UNLISTED_NAME}) tool\b`,
);

export function namesUnlistedTool(value: unknown): boolean {
  // A single word is a value, such as a `verified_by` of "agent", and no advice.
  if (typeof value === "string") return /\s/.test(value) && MENTION.test(value);
  if (Array.isArray(value)) return value.some(namesUnlistedTool);
  return isObject(value) && Object.values(value).some(namesUnlistedTool);
}

/** How to reach the unlisted tools. Undefined if no text in `sent` names one. */
export function wayToUnlistedTools(sent: unknown, setup: Setup): string | undefined {
  if (!namesUnlistedTool(sent)) return undefined;
  return "If a tool named here is not in your list, run it in a shell or ask your person to. " +
    `--describe shows its arguments: ${commandFor(setup, "call", "TOOL", "JSON")}`;
}

export function withWayToUnlistedTools(text: string, setup: Setup): string {
  const way = wayToUnlistedTools(text, setup);
  return way ? `${text}\n${way}` : text;
}
