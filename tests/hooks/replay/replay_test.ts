// This starts the program for each of some 450 events, so the default suite leaves it out.
import { HOSTS, situationsOf } from "../captured.ts";
import { assertReplays } from "../replaying.ts";

for (const host of HOSTS) {
  for (const situation of situationsOf(host)) {
    Deno.test(`${host}: ${situation} replays with its outcomes`, () => assertReplays(host, situation));
  }
}
