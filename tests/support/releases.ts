import { dirname, join } from "node:path";
import { writeChecksums } from "../../scripts/release/package.ts";
import { sha256OfFile } from "../../src/platform/digest.ts";
import { filesBelow } from "../../src/platform/files.ts";
import { copyOfPackage } from "./program.ts";

/** The same program under another catalog. The portable script also gets other bytes, which an executable cannot. */
export function laterRelease(version = "99.0.0") {
  const program = copyOfPackage();
  const folder = dirname(program);
  if (program.endsWith(".js")) Deno.writeTextFileSync(program, `\n// Release ${version}.\n`, { append: true });
  const catalog = JSON.parse(Deno.readTextFileSync(join(folder, "catalog.json")));
  const executable = { ...catalog.executable, size: Deno.statSync(program).size, sha256: sha256OfFile(program) };
  Deno.writeTextFileSync(join(folder, "catalog.json"), JSON.stringify({ ...catalog, version, executable }));
  writeChecksums(folder, "catalog.sha256", ["catalog.json"]);
  writeChecksums(folder, "SHA256SUMS", filesBelow(folder).filter((name) => name !== "SHA256SUMS"));
  return program;
}

/** Every folder and file below a folder, with its mode and content. A large program is known by its size. */
export function treeOf(folder) {
  return [...Deno.readDirSync(folder)].flatMap(({ name, isDirectory, isSymlink }) => {
    const path = join(folder, name);
    const { mode, size } = Deno.lstatSync(path);
    if (isDirectory) return [`${path} ${mode}`, ...treeOf(path)];
    return [`${path} ${mode} ${isSymlink || size > 50_000_000 ? size : sha256OfFile(path)}`];
  }).sort();
}
