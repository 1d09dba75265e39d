import { resolve } from "node:path";
import { cyclesOf } from "../../adapters/gape/cycles.ts";
import { countsOf, fileDetailOf, snapshotText } from "../../adapters/gape/format.ts";
import { ScanTimer } from "../../adapters/gape/scan_timer.ts";
import { realRoot, scan } from "../../adapters/gape/scan.ts";
import { sha256 } from "../../platform/digest.ts";
import { writeFreshFile } from "../../platform/private_files.ts";
import { defineCommand, required } from "../command.ts";
import { JSON_OPTION, print, printJson } from "../output.ts";
import { summaryText } from "./gape_summary.ts";

const FILES_PER_UPDATE = 500;
const ERASE_LINE = "\r\x1b[K";

/** Rewrites one line of the terminal, and erases it at the end. */
function showProgress(done: number, total: number): void {
  if (done !== total && done % FILES_PER_UPDATE !== 0) return;
  const text = done === total ? ERASE_LINE : `\rRead ${done} of ${total} files`;
  Deno.stderr.writeSync(new TextEncoder().encode(text));
}

export const command = defineCommand({
  operands: ["ROOT"],
  options: { out: { value: "FILE", help: "The snapshot to write; it must not exist yet" }, ...JSON_OPTION },
  details: "Give the file to gape compare, or register it as a GAPE_SNAPSHOT_R1 with the SHA-256 that this prints.",
  example: "/srv/source/shop --out /srv/packr/lab/shop.json",
  async run(values, [root]) {
    const path = resolve(required("--out", values.out));
    const onProgress = Deno.stderr.isTerminal() ? showProgress : undefined;
    const snapshot = await scan(realRoot(root as string), new ScanTimer(), onProgress);
    const text = snapshotText(snapshot);
    writeFreshFile(path, text);
    const result = {
      path,
      sha256: sha256(text),
      root: snapshot.root,
      counts: countsOf(snapshot),
      warnings: snapshot.warnings,
      cycles: cyclesOf(snapshot.components),
      file_detail: fileDetailOf(snapshot),
    };
    if (values.json) return printJson(result);
    print(summaryText(snapshot, path, result.sha256));
  },
});
