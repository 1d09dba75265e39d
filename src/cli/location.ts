import type { Location } from "../config/setup.ts";
import { UsageError } from "./command.ts";

export const LOCATION_OPTIONS = {
  "workspace": { value: "DIR", help: "The workspace folder" },
  "settings": { value: "FILE", help: "Settings, with --workspace" },
  "registration": { value: "FILE", help: "A registration.json, instead of --workspace" },
  "registration-sha256": { value: "HEX", help: "The digest that the registration must have" },
} as const;

export type LocationValues = Partial<Record<keyof typeof LOCATION_OPTIONS, string>>;

export function locationOf(values: LocationValues): Location {
  const { workspace, settings, registration, "registration-sha256": digest } = values;
  if (workspace && !registration && !digest) return { workspace, settings };
  if (registration && !workspace && !settings) return { registration, digest };
  throw new UsageError(
    "Give either --workspace DIR [--settings FILE], or --registration FILE [--registration-sha256 HEX]",
  );
}
