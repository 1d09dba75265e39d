import { dirname, join } from "node:path";
import { writeChecksums } from "../../scripts/release/package.ts";
import { sha256OfFile } from "../../src/platform/digest.ts";
import { filesBelow } from "../../src/platform/files.ts";
import { copyOfPackage } from "./program.ts";

/** The same program under another catalog. The portable script also gets other bytes, which an executable cannot. */
export function laterRelease() {
  const program = copyOfPackage();
  const folder = dirname(program);
  if (program.endsWith(".js")) Deno.writeTextFileSync(program, "\n// A later release.\n", { append: true });
  const catalog = JSON.parse(Deno.readTextFileSync(join(folder, "catalog.json")));
  const executable = { ...catalog.executable, size: Deno.statSync(program).size, sha256: sha256OfFile(program) };
  Deno.writeTextFileSync(join(folder, "catalog.json"), JSON.stringify({ ...catalog, version: "99.0.0", executable }));
  writeChecksums(folder, "catalog.sha256", ["catalog.json"]);
  writeChecksums(folder, "SHA256SUMS", filesBelow(folder).filter((name) => name !== "SHA256SUMS"));
  return program;
}
