import assert from "node:assert/strict";
import { terminal } from "./examples.ts";

Deno.test("an example holds only if the program prints what it shows", async () => {
  const { follow } = terminal();
  const adding = `$ packr-agent-mcp mission add "A task" --workspace /srv/project\n`;
  await follow(`${adding}"a-task" is ready.\n$ pwd\n/srv/…\n`);
  await assert.rejects(follow(`${adding}"a-task" is done.\n`), assert.AssertionError);
});
