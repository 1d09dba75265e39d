import { join } from "node:path";
import { sha256 } from "../../src/platform/digest.ts";
import { launchOf } from "../../src/platform/program.ts";
import { runToEnd } from "../driver/command.ts";
import { compare, medians } from "./measure.ts";
import type { Bench } from "./peers.ts";

const ROUNDS = 3;
const PACKAGES = 500;
const FILES_EACH = 100;

function writeTree(root: string): void {
  for (let index = 0; index < PACKAGES; index++) {
    const folder = join(root, `p${index}`);
    Deno.mkdirSync(folder, { recursive: true });
    const manifest = { name: `p${index}`, dependencies: { [`p${index + 1}`]: "*", react: "^19.0.0" } };
    Deno.writeTextFileSync(join(folder, "package.json"), JSON.stringify(manifest));
    for (let file = 1; file < FILES_EACH; file++) {
      Deno.writeTextFileSync(join(folder, `f${file}.js`), `// ${index} ${file}\n`.repeat(200));
    }
  }
  Deno.writeTextFileSync(join(root, "package.json"), JSON.stringify({ workspaces: ["*"] }));
  Deno.writeTextFileSync(join(root, ".gitignore"), "dist/\n*.log\n");
}

function hashBelow(folder: string): void {
  for (const { name, isDirectory } of Deno.readDirSync(folder)) {
    if (isDirectory) hashBelow(join(folder, name));
    else sha256(Deno.readFileSync(join(folder, name)));
  }
}

/** What a snapshot costs beyond reading the tree once. */
export async function benchSnapshot({ program, folder }: Bench): Promise<void> {
  const root = join(folder, "tree");
  writeTree(root);
  const { ours, bare } = await medians(ROUNDS, {
    async ours() {
      const out = join(folder, `${crypto.randomUUID()}.json`);
      const { code, stderr } = await runToEnd(launchOf(program, ["gape", "snapshot", root, "--out", out]));
      if (code !== 0) throw new Error(stderr);
    },
    bare: () => Promise.resolve(hashBelow(root)),
  });
  compare("gape snapshot of 50,000 files", ours, "a bare walk that hashes them", bare);
}
