import { admitBatch } from "../../src/domain/missions/admission.ts";
import { snapshotTime } from "../../src/domain/missions/clocks.ts";
import { snapshotOf } from "../../src/domain/missions/snapshot.ts";
import { evolve } from "../../src/domain/missions/fold.ts";
import { missionFrom, templateSchema } from "../../src/domain/missions/template.ts";
import { TEMPLATE } from "./missions.ts";

export const NOW = 1_800_000_000;

/** The template's mission. Given `actions` replace the ones that it drafts. */
export function missionWith({ actions, ...changes } = {}) {
  const mission = missionFrom(templateSchema.parse({ ...TEMPLATE, ...changes }));
  return { ...mission, actions: actions ?? mission.actions };
}

/** The mission rules with no store: given these events, then ask. An event's `actor` stands for its caller. */
export function given(events, changes = {}) {
  let state = evolve(undefined, { kind: "create", mission: missionWith(changes) });
  const self = {
    and(more, now = NOW) {
      for (const { actor, ...event } of more) {
        state = admitBatch(state, [event], { now, batch: "", actor }).reduce(evolve, state);
      }
      return self;
    },
    snapshot: (at = undefined, now = NOW) =>
      snapshotOf({ id: "m", digest: "", length: 0, state }, snapshotTime(state, at, now)),
    /** The decision, with the fact that it needs. */
    next(now = NOW) {
      const { decision, needs } = self.snapshot(undefined, now);
      return needs ? `${decision} ${needs.fact}` : decision;
    },
  };
  return self.and(events);
}
