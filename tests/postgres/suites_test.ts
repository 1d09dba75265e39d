import { Postgres } from "../../scripts/driver/postgres.ts";
import { hookSuite } from "../suites/hooks.ts";
import { onceSuite } from "../suites/once.ts";
import { personPauseSuite } from "../suites/person_pause.ts";
import { recoverySuite } from "../suites/recovery.ts";
import { redactionSuite } from "../suites/redaction.ts";
import { taskCrowdSuite } from "../suites/task_crowd.ts";
import { taskQueueSuite } from "../suites/task_queue.ts";
import { taskSuite } from "../suites/tasks.ts";
import { wrongClockSuite } from "../suites/wrong_clock.ts";
import { scratch } from "../support/program.ts";

const SUITES = [
  recoverySuite,
  personPauseSuite,
  hookSuite,
  onceSuite,
  redactionSuite,
  taskSuite,
  taskQueueSuite,
  taskCrowdSuite,
  wrongClockSuite,
];

for (const suite of SUITES) {
  Deno.test(`${suite.name} on PostgreSQL`, async (test) => {
    await using postgres = await (await Postgres.create()).start();
    const steps = [];
    const newWorkspace = () => ["--workspace", scratch(), "--settings", postgres.settings(crypto.randomUUID())];
    suite((name, run) => steps.push([name, run]), newWorkspace);
    for (const [name, run] of steps) await test.step(name, run);
  });
}
