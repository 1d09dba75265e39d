import { TEMPLATE } from "../../scripts/driver/missions.ts";

export { TEMPLATE };

const SOURCES = { requested: "editor", budget: "editor", stage: "publisher", receipt: "reader" };
let counter = 0;

export const observe = (fact, value, more = {}) => ({
  id: `e${++counter}`,
  kind: "observe",
  fact,
  value,
  source: SOURCES[fact],
  evidence: `saw ${value}`,
  ...more,
});
export const begin = (id, more = {}) => ({ id, kind: "begin", ...more });
export const end = (begin_id, more = {}) => ({ id: `end-${begin_id}`, kind: "end", begin_id, ...more });
export const authorised = () => [observe("requested", "published"), observe("stage", "draft")];
export const delivery = (id) => [begin(id), observe("stage", "published"), end(id)];
export const futile = (count, prefix = "try") =>
  Array.from({ length: count }, (_, n) => [begin(prefix + n), end(prefix + n), observe("stage", "draft")]).flat();

export async function createMission(session, mission_id, changes = {}) {
  const mission = await session.call("template", { ...TEMPLATE, ...changes });
  return await session.call("create", { mission_id, mission });
}

/** Arguments for `record` at the mission's current revision. */
export async function batch(session, mission_id, ...events) {
  return { mission_id, revision: (await session.call("snapshot", { mission_id })).revision, events };
}

export async function record(session, mission_id, ...events) {
  return await session.call("record", await batch(session, mission_id, ...events));
}

export async function allPages(session, tool, args, field) {
  const items = [];
  let cursor;
  do {
    const page = await session.call(tool, { ...args, cursor });
    items.push(...page[field]);
    cursor = page.next_cursor;
  } while (cursor);
  return items;
}

export const allEvents = (session, mission_id) => allPages(session, "missions", { mission_id }, "events");

/** A connection with no identity, for calling `recordBatch` directly. */
export const ANONYMOUS = { id: "test", setup: { settings: {} }, identities: new Map() };
