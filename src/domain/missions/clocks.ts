import { Refusal } from "../../platform/refusal.ts";
import type { MissionState } from "./state.ts";

/** Times below this (September 2001) are ticks of a mission's own clock. */
const FIRST_UNIX_TIME = 1e9;
const TOLERANCE_SECONDS = 2;

export function isOwnTime(time: number): boolean {
  return time < FIRST_UNIX_TIME;
}

export function keepsOwnClock({ last_at }: MissionState): boolean {
  return last_at !== undefined && isOwnTime(last_at);
}

/** Whether the last event lies so far in the future that no new one can follow it. */
export function isAhead({ last_at }: MissionState, now: number): boolean {
  return last_at !== undefined && now < last_at - TOLERANCE_SECONDS;
}

function requireSameClock(name: string, time: number, reference: number, now: number): void {
  if (isOwnTime(time) !== isOwnTime(reference)) {
    const clock = isOwnTime(reference) ? `its own clock, with times below ${FIRST_UNIX_TIME}` : "Unix time";
    throw new Refusal("CLOCK_CONVENTION_MISMATCH", `${name} is ${time}, but this mission keeps ${clock}`);
  }
  if (!isOwnTime(time) && time > now + TOLERANCE_SECONDS) {
    throw new Refusal(
      "CLOCK_CONVENTION_MISMATCH",
      `${name} is ${time}, ahead of the time now, ${now}; use seconds, not milliseconds`,
    );
  }
}

function regression(what: string, last_at: number): Refusal {
  return new Refusal("CLOCK_REGRESSION", `${what}, earlier than the last event's time, ${last_at}`, { last_at });
}

function givenTime({ last_at }: MissionState, at: number, now: number): number {
  requireSameClock("at", at, last_at ?? at, now);
  if (last_at !== undefined && at < last_at) throw regression(`at is ${at}`, last_at);
  return at;
}

/** The time that an event is stamped with: its own `at`, or else the time now. */
export function eventTime(state: MissionState, at: number | undefined, now: number): number {
  if (at !== undefined) return givenTime(state, at, now);
  const last = state.last_at ?? now;
  if (keepsOwnClock(state)) {
    throw new Refusal(
      "CLOCK_CONVENTION_MISMATCH",
      `This mission keeps its own clock, now ${last}: every event needs at`,
    );
  }
  if (isAhead(state, now)) throw regression(`The clock says ${now}`, last);
  return Math.max(now, last);
}

export function observedTime(observedAt: number | undefined, at: number, now: number): number {
  if (observedAt === undefined) return at;
  requireSameClock("observed_at", observedAt, at, now);
  if (observedAt > at) {
    throw new Refusal("CLOCK_REGRESSION", `observed_at is ${observedAt}, later than its event, ${at}`);
  }
  return observedAt;
}

/** Reading never fails on a clock that was set back: it stands at the last event until time catches up. */
export function snapshotTime(state: MissionState, at: number | undefined, now: number): number {
  if (at !== undefined) return givenTime(state, at, now);
  const last = state.last_at ?? 0;
  return keepsOwnClock(state) ? last : Math.max(now, last);
}
