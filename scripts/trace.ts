import { defineCommand, readStdin } from "../src/cli/command.ts";
import { print } from "../src/cli/output.ts";
import { MAX_DOCUMENT_BYTES } from "../src/platform/files.ts";
import { decodeText } from "../src/platform/text.ts";
import { buildSourceMaps, SOURCE_MAPS_FILE, withSourcePlaces } from "./release/source_maps.ts";
import { runTask } from "./task.ts";

await runTask(
  "trace",
  defineCommand({
    options: { maps: { value: "FILE", help: "A release's source maps (default: those that this checkout builds)" } },
    example: `--maps ${SOURCE_MAPS_FILE} < stderr.txt`,
    async run(values) {
      const report = decodeText(await readStdin(MAX_DOCUMENT_BYTES));
      const maps = values.maps ? JSON.parse(Deno.readTextFileSync(values.maps)) : await buildSourceMaps();
      print(withSourcePlaces(report.trimEnd(), maps));
    },
  }),
);
