import { Refusal } from "./refusal.ts";

/** Below this, starting a thread costs more than it saves. */
const THREAD_BYTES = 16 * 1_048_576;

/** Source text, because a thread started from the bundle would parse the whole program again. */
const HASHER = `
import { createHash } from "node:crypto";
self.onmessage = ({ data: path }) => {
  const [file, hash, chunk] = [Deno.openSync(path), createHash("sha256"), new Uint8Array(262144)];
  for (let size; (size = file.readSync(chunk)) !== null;) hash.update(chunk.subarray(0, size));
  self.postMessage(hash.digest("hex"));
};`;

/** Hashes a large file on another thread, so that the rest of the program can load meanwhile. */
export function sha256InBackground(path: string): Promise<string> {
  // Not imported above: the thread would wait for node:crypto to load here, and then load its own.
  if (Deno.statSync(path).size < THREAD_BYTES) return import("./digest.ts").then((code) => code.sha256OfFile(path));
  const worker = new Worker(`data:text/javascript,${encodeURIComponent(HASHER)}`, { type: "module" });
  worker.postMessage(path);
  return new Promise<string>((resolve, reject) => {
    worker.onmessage = ({ data }: MessageEvent<string>) => resolve(data);
    worker.onerror = (event) => {
      event.preventDefault();
      reject(new Refusal("FILE_UNAVAILABLE", `${path} could not be hashed: ${event.message}`));
    };
  }).finally(() => worker.terminate());
}
