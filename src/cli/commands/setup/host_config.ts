import { loadSetup } from "../../../config/setup.ts";
import { defineCommand, oneOf } from "../../command.ts";
import { configurationFor, ENFORCE_OPTION, HOST_NAMES, printConfiguration } from "./host_options.ts";
import { LOCATION_OPTIONS, locationOf } from "../../location.ts";
import { JSON_OPTION, printJson } from "../../output.ts";

export const command = defineCommand({
  operands: ["HOST"],
  options: { ...LOCATION_OPTIONS, ...ENFORCE_OPTION, ...JSON_OPTION },
  details: `HOST is one of: ${HOST_NAMES.join(", ")}. No file of the host is changed.`,
  example: "claude-code --workspace /srv/project",
  async run(values, [name]) {
    const host = oneOf("HOST", name, HOST_NAMES);
    const setup = await loadSetup(locationOf(values));
    const configuration = configurationFor(host, setup, values.enforce);
    if (values.json) printJson(configuration);
    else printConfiguration(configuration);
  },
});
