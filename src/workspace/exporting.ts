import { parseJson } from "../platform/json.ts";
import { type Writer, writeText } from "../platform/lines.ts";
import { buildFreshFile } from "../platform/private_files.ts";
import { printable } from "../platform/text.ts";
import { pagesOf } from "../store/rows.ts";
import type { Store } from "../store/store.ts";

/** Writes every event as one line of JSON, all from one consistent reading of the store. */
export function exportEvents(store: Store, writer: Writer): Promise<void> {
  return store.read(async (tx) => {
    for await (const rows of pagesOf(tx, "events")) {
      const lines = rows.map(({ kind, stream_id, position, digest, body }) => {
        // A damaged event is exported as the text that it is.
        const event = parseJson(body) ?? body;
        return JSON.stringify({ kind, stream_id, position, digest, event }) + "\n";
      });
      await writeText(writer, printable(lines.join("")));
    }
  });
}

/** The file is private, must not exist yet, and appears only once it is whole. */
export function exportEventsToFile(store: Store, path: string): Promise<void> {
  return buildFreshFile(path, async (staging) => {
    using file = Deno.openSync(staging, { write: true });
    await exportEvents(store, file);
    await file.sync();
  });
}
