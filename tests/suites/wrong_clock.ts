import assert from "node:assert/strict";
import { admitBatch } from "../../src/domain/missions/admission.ts";
import { appendToMission, loadMission } from "../../src/domain/missions/journal.ts";
import { withWorkspace } from "../../src/workspace/workspace.ts";
import { authorised, batch, begin, createMission, delivery, end, observe, record } from "../support/missions.ts";
import { cliJson, launch, open, paste, refusal } from "../support/program.ts";

const YEAR = 365 * 24 * 3600;

/** Admits and stores events as a server does whose clock is a year ahead. */
function recordAhead([, workspace, , settings], id, ...events) {
  return withWorkspace({ workspace, settings }, ({ store }) =>
    store.write(async (tx) => {
      const stream = await loadMission(tx, id);
      const admitted = admitBatch(stream.state, events, { now: await tx.now() + YEAR, batch: "ahead" });
      await appendToMission(tx, stream, admitted);
    }));
}

/** `test` declares a test, and `newWorkspace` gives the options that name an empty workspace on the engine. */
export function wrongClockSuite(test, newWorkspace) {
  test("a mission that was written a year ahead goes on after the command that its refusal names", async () => {
    const where = newWorkspace();
    await using session = await open(launch(...where));
    await createMission(session, "-m");
    await record(session, "-m", ...authorised(), begin("first"));
    await recordAhead(where, "-m", end("first"), observe("stage", "draft"));
    const blocked = await batch(session, "-m", observe("stage", "draft"));
    const { next_action } = await refusal(session, "record", blocked, "CLOCK_REGRESSION");
    await paste(next_action.split("to run: ")[1]);

    const { decision, budget } = await session.call("snapshot", { mission_id: "-m" });
    assert.deepEqual([decision, budget.spent], ["act", 0]);
    const done = await record(session, "-m", ...delivery("second"), observe("receipt", "accepted"));
    assert.equal(done.decision, "complete");
    assert.equal((await cliJson("journal", "verify", ...where)).ok, true);
  });

  test("correcting the clock makes no receipt count that came before the attempt's end", async () => {
    const where = newWorkspace();
    await using session = await open(launch(...where));
    await createMission(session, "m");
    await record(session, "m", ...authorised(), begin("b"), observe("stage", "published"));
    const observed_at = Date.now() / 1000 + YEAR - 60;
    await recordAhead(where, "m", end("b", { duration_seconds: 7 }), observe("receipt", "accepted", { observed_at }));
    const accept = () => cliJson("journal", "accept-clock", "m", ...where);
    assert.deepEqual([(await accept()).corrected, (await accept()).corrected], [true, false]);
    const { decision, budget } = await session.call("snapshot", { mission_id: "m" });
    assert.deepEqual([decision, budget.spent], ["observe", 7]);
  });
}
