import assert from "node:assert/strict";
import { digestOfJson } from "../../src/platform/digest.ts";

/** Pins what a fold gives, after every event of a history, together with the fold's version. */
export function assertFingerprint(kind, history, pinned) {
  let state;
  const steps = history.map((event) => {
    state = kind.evolve(state, event);
    return { state, label: kind.attention?.(state) };
  });
  const digest = digestOfJson(steps).slice(0, 16);
  if (kind.version === pinned.version) {
    const advice = `The ${kind.name} fold gives other states than version ${kind.version} did. ` +
      "Raise its version, or the states that are already stored will be called damaged.";
    assert.equal(digest, pinned.digest, advice);
  } else {
    assert.fail(`The ${kind.name} fold has a new version. Pin { version: ${kind.version}, digest: "${digest}" }.`);
  }
}
