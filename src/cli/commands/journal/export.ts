import { resolve } from "node:path";
import { withWorkspace } from "../../../workspace/workspace.ts";
import { parseJson } from "../../../platform/json.ts";
import { type Writer, writeText } from "../../../platform/lines.ts";
import { buildFreshFile } from "../../../platform/private_files.ts";
import { printable } from "../../../platform/text.ts";
import { pagesOf } from "../../../store/rows.ts";
import type { Transaction } from "../../../store/store.ts";
import { defineCommand } from "../../command.ts";
import { LOCATION_OPTIONS, locationOf } from "../../location.ts";

async function writeEvents(tx: Transaction, writer: Writer): Promise<void> {
  for await (const rows of pagesOf(tx, "events")) {
    // A damaged event is exported as the text that it is.
    const lines = rows.map(({ kind, stream_id, position, digest, body }) =>
      JSON.stringify({ kind, stream_id, position, digest, event: parseJson(body) ?? body }) + "\n"
    );
    await writeText(writer, printable(lines.join("")));
  }
}

export const command = defineCommand({
  options: {
    out: { value: "FILE", help: "A private file to write instead of standard output; it must not exist" },
    ...LOCATION_OPTIONS,
    json: { help: "Accepted for symmetry: the output is always JSON Lines" },
  },
  details: "One event a line, with its stream, position and digest. It holds no agent's credentials.",
  example: "--out journal.jsonl --workspace /srv/project",
  run: (values) =>
    withWorkspace(locationOf(values), async ({ store }) => {
      if (values.out) {
        return await buildFreshFile(resolve(values.out), async (staging) => {
          using file = Deno.openSync(staging, { write: true });
          await store.read((tx) => writeEvents(tx, file));
          await file.sync();
        });
      }
      await store.read((tx) => writeEvents(tx, Deno.stdout)).catch((error: unknown) => {
        // A reader such as head has seen enough.
        if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
      });
    }),
});
