import { resolve } from "node:path";
import { serveControlPlane } from "../../adapters/headless/control_plane.ts";
import { workMethods } from "../../workflows/missions/control_plane_methods.ts";
import { openWorkspace } from "../../workspace/workspace.ts";
import { onTermination } from "../../platform/signals.ts";
import { loadSetup } from "../../config/setup.ts";
import { defineCommand, required } from "../command.ts";
import { LOCATION_OPTIONS, locationOf } from "../location.ts";
import { warn } from "../output.ts";

export const command = defineCommand({
  options: { ...LOCATION_OPTIONS, socket: { value: "PATH", help: "The socket to create" } },
  details: "Read-only and owner-only. It runs until it is interrupted.",
  example: "--workspace /srv/project --socket /srv/packr/project.sock",
  async run(values) {
    const path = resolve(required("--socket", values.socket));
    const workspace = openWorkspace(await loadSetup(locationOf(values)));
    const stopped = new Promise<void>(onTermination);
    await serveControlPlane(
      path,
      workMethods(workspace.store),
      () => warn(`Serving ${workspace.setup.root} on ${path}`),
      stopped,
    );
    await workspace.store.close();
  },
});
