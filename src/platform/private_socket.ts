import { Buffer } from "node:buffer";
import { once } from "node:events";
import { dirname } from "node:path";
import { statIfPresent } from "./files.ts";
import { connectionError, type Server } from "./net.ts";
import { Refusal } from "./refusal.ts";

/** What a socket address holds on macOS, which is a little less than on Linux. */
const MAX_PATH_BYTES = 103;

async function clearStale(path: string): Promise<void> {
  const existing = await Deno.lstat(path).catch(() => undefined);
  if (!existing) return;
  if (!existing.isSocket) throw new Refusal("SOCKET_PATH_DENY", `${path} exists and is not a socket`);
  // Only a refused connection shows that nobody listens; a full backlog or a denied one does not.
  if (await connectionError(path) !== "ECONNREFUSED") {
    throw new Refusal("SOCKET_IN_USE", `Another program is serving ${path}`);
  }
  Deno.removeSync(path);
}

async function listenOwnerOnly(server: Server, path: string): Promise<void> {
  const umask = Deno.umask(0o177);
  const listening = once(server.listen(path), "listening");
  // The socket is bound by now, and the mask must not outlast that: folders made under it could not be entered.
  Deno.umask(umask);
  await listening;
}

/** Listens on an owner-only socket. A file left by a dead server is replaced; a live server is never displaced. */
export async function listenPrivately(server: Server, path: string): Promise<void> {
  if (Buffer.byteLength(path) > MAX_PATH_BYTES) {
    throw new Refusal("SOCKET_PATH_DENY", `${path} is over ${MAX_PATH_BYTES} bytes`);
  }
  if (!statIfPresent(dirname(path))?.isDirectory) {
    throw new Refusal("SOCKET_PATH_DENY", `${dirname(path)} is not a folder`);
  }
  // Without the lock, two starters could both find the file stale, and the slower would remove the other's socket.
  using folder = Deno.openSync(dirname(path));
  await folder.lock(true);
  try {
    await clearStale(path);
    await listenOwnerOnly(server, path);
  } finally {
    // Closing the folder is not enough: the runtime keeps a duplicate of its descriptor.
    await folder.unlock();
  }
}
