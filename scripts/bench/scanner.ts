// Scans a folder for each line of input, and answers with the digest. It is a process of its own so that it has the
// program's permissions, under which the runtime checks every path.
import { createInterface } from "node:readline";
import { scanTree } from "../../src/adapters/tree/scan.ts";

const [root = ".", cacheDirectory] = Deno.args;
for await (const _line of createInterface({ input: process.stdin })) {
  console.log(scanTree(root, { cacheDirectory, leaveOut: [] }).digest().digest);
}
