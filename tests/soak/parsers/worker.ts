// Reads on a thread of its own, so that a reader that never returns can be told from one that does.
import { Buffer } from "node:buffer";
import { Refusal } from "../../../src/platform/refusal.ts";
import { READERS } from "./readers.ts";

self.onmessage = async ({ data: { name, bytes } }) => {
  const { read, refusesWith = Refusal } = READERS[name];
  try {
    await read(Buffer.from(bytes));
    self.postMessage("read");
  } catch (error) {
    const isRefusal = error instanceof refusesWith && error.code !== "INTERNAL_ERROR";
    self.postMessage(isRefusal ? "refused" : `crashed: ${error.stack.slice(0, 2000)}`);
  }
};
self.postMessage("ready");
