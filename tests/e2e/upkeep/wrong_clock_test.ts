import { wrongClockSuite } from "../../suites/wrong_clock.ts";
import { scratch } from "../../support/program.ts";

wrongClockSuite(Deno.test, () => ["--workspace", scratch()]);
