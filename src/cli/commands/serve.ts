import { noteHostActivity } from "../../config/state_directory.ts";
import { HookThread } from "../../hooks/thread.ts";
import { requireToolsToList } from "../../install/hosts/profiles.ts";
import { sha256InBackground } from "../../platform/background_digest.ts";
import { programPath } from "../../platform/program.ts";
import { onTermination } from "../../platform/signals.ts";
import { takeCaller } from "../../workflows/sessions/next_caller.ts";
import { defineCommand, UsageError } from "../command.ts";
import { LOCATION_OPTIONS, locationOf } from "../location.ts";
import { PROFILE_OPTION } from "../profile_option.ts";

export const command = defineCommand({
  options: {
    ...LOCATION_OPTIONS,
    "tool-names": {
      value: "STYLE",
      choices: ["dotted", "underscore"],
      help: "dotted (default), or underscore for hosts that reject dots",
    },
    ...PROFILE_OPTION,
  },
  details: "An MCP host starts this command. It ends when its input closes.",
  example: "--workspace /srv/project",
  async run(values) {
    const { "tool-names": nameStyle = "dotted", profile } = values;
    if (values.registration && !values["registration-sha256"]) {
      throw new UsageError("--registration needs --registration-sha256; mcp-server.json holds the whole command");
    }
    const location = locationOf(values);
    // Hashing the program takes longest, so the rest is loaded meanwhile.
    const [digest, setup, { openVerified }, { createToolbox }, { serve }] = await Promise.all([
      sha256InBackground(programPath()),
      import("../../config/setup.ts").then(({ loadSetup }) => loadSetup(location)),
      import("../../install/verified_workspace.ts"),
      import("../../toolsets/toolbox.ts"),
      import("../../mcp/server.ts"),
    ]);
    requireToolsToList(setup, profile);
    const workspace = openVerified(setup, digest);
    const hooks = new HookThread(location, profile ?? "full");
    const toolbox = createToolbox(workspace, profile);
    const connection = await serve(toolbox, nameStyle, Deno.stdin, Deno.stdout, {
      note: (host, activity) => noteHostActivity(setup.root, host, activity),
      takeCaller: (host, instance) => takeCaller(setup.root, host, instance),
      hooks,
    });
    onTermination(() => connection.stop());
    await connection.finished();
    await hooks.close();
    await workspace.store.close();
  },
});
