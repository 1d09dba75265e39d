import { parseJson } from "../platform/json.ts";
import { chunksOf, writeBytes, type Writer, writeText } from "../platform/lines.ts";
import { buildFreshFile } from "../platform/private_files.ts";
import { printable } from "../platform/text.ts";
import { pagesOf } from "../store/rows.ts";
import type { Store } from "../store/store.ts";

/** Writes every event as one line of JSON, all from one consistent reading of the store. */
function writeEvents(store: Store, writer: Writer): Promise<void> {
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

/**
 * The reader may stall, as a pager does. A reading of the store that waited for it would keep the engine from reusing
 * its log, which would grow with every write. So the events go to a private temporary file first.
 */
export async function exportEvents(store: Store, writer: Writer): Promise<void> {
  const path = Deno.makeTempFileSync({ prefix: "packr-export-" });
  using spool = Deno.openSync(path, { read: true, write: true });
  // Removed while it is open, so that a kill leaves no copy of the record behind.
  Deno.removeSync(path);
  await writeEvents(store, spool);
  await spool.seek(0, Deno.SeekMode.Start);
  for await (const chunk of chunksOf(spool)) await writeBytes(writer, chunk);
}

/** The file is private, must not exist yet, and appears only once it is whole. */
export function exportEventsToFile(store: Store, path: string): Promise<void> {
  return buildFreshFile(path, async (staging) => {
    using file = Deno.openSync(staging, { write: true });
    await writeEvents(store, file);
    await file.sync();
  });
}
