import { entryUrl, PROGRAM_NAME, TARGET, VERSION } from "./program.ts";
import { asRefusal, Refusal } from "./refusal.ts";

/** The place at the end of a stack frame, such as `file:///opt/packr/main.js:83:22301`. */
const FRAME_PLACE = /^\s+at (?:.*[ (])?((?:file|node|ext):\S+:\d+:\d+)\)?$/;

/**
 * Where an error was thrown, innermost first. A stack begins with the message, which may quote a user's text over many
 * lines. A function may be named after a user's key, and the program's folder after the user. All three are left out.
 */
function placesOf({ message, stack = "" }: Error): string[] {
  const programFolder = new URL(".", entryUrl()).href;
  const frames = stack.split("\n").slice(message.split("\n").length);
  return frames.flatMap((frame) => FRAME_PLACE.exec(frame)?.[1] ?? [])
    .filter((place) => place.startsWith(programFolder) || !place.startsWith("file:"))
    .map((place) => place.replace(programFolder, ""));
}

/** Enough to find a fault's cause, and nothing that a user wrote, so that it can be logged and sent in a bug report. */
export function describeInternalError(error: unknown, activity: string): string {
  const isError = error instanceof Error;
  const release = `${PROGRAM_NAME} ${VERSION}, ${TARGET}, deno ${Deno.version.deno}`;
  const heading = `INTERNAL_ERROR in ${activity}: ${isError ? error.name : typeof error} (${release})`;
  const places = isError ? placesOf(error) : [];
  return [heading, ...places.map((place) => `  at ${place}`)].join("\n");
}

/**
 * Like `asRefusal`, for the place where an error stops being thrown: one that nobody expected is described on stderr.
 * `activity`, such as "tool snapshot", must hold only the program's own words.
 */
export function reportedRefusal(error: unknown, activity: string): Refusal {
  const refusal = asRefusal(error);
  const isUnexpected = refusal.code === "INTERNAL_ERROR" && !(error instanceof Refusal);
  if (isUnexpected) console.error("%s", describeInternalError(error, activity));
  return refusal;
}
