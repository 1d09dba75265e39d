import type { Location } from "../config/setup.ts";
import { UsageError } from "./command.ts";

export const LOCATION_OPTIONS = {
  "workspace": { value: "DIR", help: "The workspace folder" },
  "settings": { value: "FILE", help: "Settings, with --workspace" },
  "registration": { value: "FILE", help: "A registration.json, instead of --workspace" },
  "registration-sha256": { value: "HEX", help: "The digest that the registration must have" },
  "installation": { value: "DIR", help: "The folder that init made, for its current setup" },
} as const;

export type LocationValues = Partial<Record<keyof typeof LOCATION_OPTIONS, string>>;

export function locationOf(values: LocationValues): Location {
  const { workspace, settings, registration, "registration-sha256": digest, installation } = values;
  if (workspace && !registration && !digest && !installation) return { workspace, settings };
  if (registration && !workspace && !settings && !installation) return { registration, digest };
  if (installation && !workspace && !settings && !registration && !digest) return { installation };
  throw new UsageError(
    "Give either --workspace DIR [--settings FILE], or --registration FILE [--registration-sha256 HEX], " +
      "or --installation DIR",
  );
}
