// Whatever is wrong with us, a person's prompt and an ordinary command go on.
import assert from "node:assert/strict";
import { join } from "node:path";
import { Host, HOST_NAMES, inEachHost } from "../rig/host.ts";
import { Installation } from "../rig/installation.ts";

async function assertWorkGoesOn(host: Host): Promise<void> {
  const command = { shell: "echo It went $((1 + 1))" };
  const result = (await host.run([command])).resultOf(command);
  assert.match(result, /It went 2/, `${host.name}: ${result}`);
}

inEachHost("with our record unreadable, or our program gone, ordinary work goes on", async (host) => {
  const packr = await Installation.into(host);
  Deno.writeTextFileSync(join(packr.folder, "workspace", ".packr", "journal.db"), "Not a database".repeat(1000));
  await assertWorkGoesOn(host);
  // A folder that others can read is refused before any event is looked at.
  Deno.chmodSync(join(packr.folder, "workspace", ".packr"), 0o777);
  await assertWorkGoesOn(host);

  const another = new Host(host.way);
  await Installation.withoutProgram(another);
  await assertWorkGoesOn(another);
});

// The hosts only wait, so they do it side by side.
Deno.test("in every host, ordinary work goes on after hooks that hang until they time out", async () => {
  await Promise.all(HOST_NAMES.map(async (name) => {
    const host = new Host(name);
    const hangs = (await Installation.into(host)).hangAt(/It went|Do the scripted task/);
    await assertWorkGoesOn(host);
    assert(hangs() >= 2, name);
  }));
});
