// OpenCode's events say little by themselves: a stop has no last message, and a call's error does not say whether it
// ran. So the plugin adds `recent`, the session's latest events, oldest first, and the rest is read from those.
import type { JsonObject } from "../../platform/json.ts";
import { objectIn, textIn } from "../claude_format.ts";

export interface RecentEvent {
  type: unknown;
  properties: JsonObject;
}

export function recentIn({ recent }: JsonObject): RecentEvent[] {
  return [recent].flat().map(objectIn).map(({ type, properties }) => ({ type, properties: objectIn(properties) }));
}

function propertiesOf(wanted: string, events: RecentEvent[]): JsonObject[] {
  return events.filter(({ type }) => type === wanted).map(({ properties }) => properties);
}

/** Whether the call was stopped before it started. False if its beginning is no longer among the events. */
export function wasStopped(recent: RecentEvent[], callID: unknown, isShell: boolean): boolean {
  const start = recent.findLastIndex(({ type, properties }) =>
    type === "tool.execute.before" && properties.callID === callID
  );
  if (start < 0) return false;
  const since = recent.slice(start);
  if (since[0]?.properties.denial) return true;
  // The host asks for a command's environment between its permission and its start.
  if (isShell) return !propertiesOf("shell.env", since).some((shell) => shell.callID === callID);
  const asked = propertiesOf("permission.asked", since).filter(({ tool }) => objectIn(tool).callID === callID);
  return propertiesOf("permission.replied", since)
    .some(({ requestID, reply }) => reply === "reject" && asked.some(({ id }) => id === requestID));
}

/** Undefined unless the model ended the turn: the host also goes idle at an interruption, a refusal or an error. */
export function lastMessageIn(recent: RecentEvent[]): string | undefined {
  const turn = recent.slice(recent.findLastIndex(({ type }) => type === "chat.message") + 1);
  const { id, finish, error } = propertiesOf("message.updated", turn).map(({ info }) => objectIn(info))
    .findLast(({ summary }) => summary !== true) ?? {};
  if (error || typeof finish !== "string" || finish === "tool-calls") return undefined;
  const parts = propertiesOf("message.part.updated", turn).map(({ part }) => objectIn(part))
    .filter(({ messageID }) => messageID === id);
  return [...new Map(parts.map((part) => [part.id, textIn(part.text) ?? ""])).values()].join("\n");
}
