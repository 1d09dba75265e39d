import { taskCrowdSuite } from "../suites/task_crowd.ts";
import { scratch } from "../support/program.ts";

taskCrowdSuite(Deno.test, () => ["--workspace", scratch()]);
