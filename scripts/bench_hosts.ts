import { defineCommand, oneOf } from "../src/cli/command.ts";
import { PLUGIN_HOSTS } from "../src/install/hosts/plugin_formats.ts";
import { runTask } from "./task.ts";
import { runWithHosts } from "./testing.ts";

await runTask(
  "bench:hosts",
  defineCommand({
    options: {
      host: { value: "HOST", multiple: true, help: `Repeatable; default all of: ${PLUGIN_HOSTS.join(", ")}` },
      binary: { help: "Measure the executable, not the portable script. PACKR_PROGRAM names one that is built" },
    },
    example: "--binary --host codex",
    run(values) {
      const hosts = values.host?.map((name) => oneOf("--host", name, PLUGIN_HOSTS)) ?? PLUGIN_HOSTS;
      return runWithHosts(values.binary ?? false, ["run", "--allow-all", "tests/hosts/cost/measure.ts", ...hosts]);
    },
  }),
);
