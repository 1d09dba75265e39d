import { loadSetup } from "../../../config/setup.ts";
import { HOST_NAMES } from "../../../hosts/hosts.ts";
import { hostConfiguration } from "../../../install/hosts/configuration.ts";
import { profileOf } from "../../../install/hosts/profiles.ts";
import { defineCommand, oneOf } from "../../command.ts";
import { ENFORCE_OPTION, printConfiguration } from "./host_options.ts";
import { LOCATION_OPTIONS, locationOf } from "../../location.ts";
import { JSON_OPTION, printJson } from "../../output.ts";
import { PROFILE_OPTION } from "../../profile_option.ts";

export const command = defineCommand({
  operands: ["HOST"],
  operandChoices: { HOST: HOST_NAMES },
  options: { ...LOCATION_OPTIONS, ...ENFORCE_OPTION, ...PROFILE_OPTION, ...JSON_OPTION },
  details: `HOST is one of: ${HOST_NAMES.join(", ")}. No file of the host is changed.`,
  example: "claude-code --workspace /srv/project",
  async run(values, [name]) {
    const host = oneOf("HOST", name, HOST_NAMES);
    const setup = await loadSetup(locationOf(values));
    const profile = values.profile ?? profileOf(setup.installation?.profiles, host);
    const configuration = hostConfiguration(host, setup, profile, values.enforce);
    if (values.json) printJson(configuration);
    else printConfiguration(configuration);
  },
});
