import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { isWindows } from "./program.ts";

/** Not in the scratch folder: a socket's path may have 103 bytes, and macOS's TMPDIR takes over half of them. */
export function socketPath() {
  if (isWindows) return `\\\\.\\pipe\\packr-${crypto.randomUUID()}`;
  const folder = Deno.realPathSync(Deno.makeTempDirSync({ dir: "/tmp", prefix: "packr socket " }));
  addEventListener("unload", () => Deno.removeSync(folder, { recursive: true }));
  return join(folder, "s");
}

export const reply = (socket, result) => socket.end(JSON.stringify({ jsonrpc: "2.0", id: 1, result }) + "\n");

/** A control plane that keeps every request it gets. Unless `behave` is set, it then hangs. */
export async function peer(behave = () => {}) {
  const self = { path: socketPath(), requests: [], sockets: [], behave };
  const server = createServer((socket) => {
    socket.on("error", () => {});
    createInterface({ input: socket }).on("error", () => {}).on("line", (line) => {
      self.requests.push(JSON.parse(line));
      self.sockets.push(socket);
      self.behave(socket);
    });
  });
  await once(server.listen(self.path), "listening");
  self[Symbol.asyncDispose] = () => {
    for (const socket of self.sockets) socket.destroy();
    return new Promise((resolve) => server.close(resolve));
  };
  return self;
}
