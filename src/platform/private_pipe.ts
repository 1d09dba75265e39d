import { once } from "node:events";
import { connectionError, type Server } from "./net.ts";
import { isLocalPipe } from "./paths.ts";
import { windowsPrivacy } from "./privacy/windows.ts";
import { Refusal } from "./refusal.ts";

/** Windows' counterpart of a private socket. A pipe ends with its server, so none is ever stale. */
export async function listenOnPipe(server: Server, path: string): Promise<void> {
  if (!isLocalPipe(path)) {
    throw new Refusal("SOCKET_PATH_DENY", `${path} is not a local named pipe`, {
      next_action: String.raw`Give a name such as \\.\pipe\packr-lab.`,
    });
  }
  // Asked first, because Windows lets a second server add instances to a pipe that is in use.
  if (await connectionError(path) !== "ENOENT") {
    throw new Refusal("SOCKET_IN_USE", `Another program is serving ${path}`);
  }
  await once(server.listen(path), "listening");
  windowsPrivacy().restrict(path);
}
