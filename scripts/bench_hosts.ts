import { defineCommand, oneOf } from "../src/cli/command.ts";
import { HOOK_HOST_NAMES } from "../src/hosts/hosts.ts";
import { buildPeer } from "./bench/peers.ts";
import { runTask } from "./task.ts";
import { runWithHosts } from "./testing.ts";

const ROUNDS = 3;

await runTask(
  "bench:hosts",
  defineCommand({
    options: {
      host: { value: "HOST", multiple: true, help: `Repeatable; default all of: ${HOOK_HOST_NAMES.join(", ")}` },
      quick: { help: `Time each turn once, not ${ROUNDS} times. The counts and bytes are as good` },
      binary: { help: "Measure the executable, not the portable script. PACKR_PROGRAM names one that is built" },
    },
    example: "--binary --host codex",
    async run(values) {
      const hosts = values.host?.map((name) => oneOf("--host", name, HOOK_HOST_NAMES)) ?? HOOK_HOST_NAMES;
      const folder = Deno.makeTempDirSync({ prefix: "packr-bench-" });
      try {
        const empty = await buildPeer("empty", values.binary ? Deno.build.target : "portable", folder);
        const measure = ["tests/hosts/cost/measure.ts", String(values.quick ? 1 : ROUNDS), empty, ...hosts];
        return await runWithHosts(values.binary ?? false, ["run", "--allow-all", ...measure]);
      } finally {
        Deno.removeSync(folder, { recursive: true });
      }
    },
  }),
);
