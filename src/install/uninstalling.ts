import { basename, dirname, join, resolve } from "node:path";
import {
  hasCurrentSetup,
  PROGRAM_FOLDER,
  readCurrentSetup,
  readRegistrationBytes,
  registrationPathOf,
  RELEASES_FOLDER,
} from "../config/installation.ts";
import { parseRegistration } from "../config/registration.ts";
import { isInPostgres } from "../config/setup.ts";
import { backupDirectoryOf, stateDirectoryOf } from "../config/state_directory.ts";
import { HOOK_HOST_NAMES, type HookHost } from "../hosts/hosts.ts";
import { filesBelow, statIfPresent } from "../platform/files.ts";
import { PROGRAM_NAME } from "../platform/program.ts";
import { Refusal } from "../platform/refusal.ts";
import { forgetAllCaches } from "../workflows/tidying/caches.ts";
import { pluginFileNames, pluginPathOf, PLUGINS_FOLDER, removalCommands } from "./hosts/plugins.ts";
import { lockInstallation } from "./lock.ts";
import { filesOfRelease, releaseFolders, removeFiles, removeIfEmpty, removeRelease } from "./removing.ts";
import { removeSpares } from "./replacing.ts";
import { runtimePathOf } from "./runtime.ts";
import { setupHistory, setupNames } from "./setups.ts";

export interface UninstallResult {
  installation: string;
  /** The commands that take each plugin out of its host. */
  hosts: { host: HookHost; remove: string[] }[];
  kept: { record: string; record_in_postgres: boolean; backups: string[]; setups: string[] };
  /** Files among the program's that are somebody else's, or could not be deleted. */
  left: string[];
}

function notAnInstallation(path: string): Refusal {
  return new Refusal("WORKSPACE_NOT_FOUND", `${path} is not an installation, so nothing was deleted`, {
    next_action: "Give the folder that init made: the one that holds setup-1.",
  });
}

/** Returns the files that are still in the folders which it cleared. */
function removePrograms(home: string, hosts: HookHost[]): string[] {
  const releases = releaseFolders(home);
  const skills = releases.flatMap(filesOfRelease).filter((name) => name.startsWith("skills/"));
  for (const host of hosts) {
    removeSpares(pluginPathOf(home, host));
    removeFiles(pluginPathOf(home, host), [...pluginFileNames(host), ...skills]);
  }
  releases.forEach(removeRelease);
  const programs = ["", ".js", ".exe", ".cmd"].map((extension) => join(home, PROGRAM_FOLDER, PROGRAM_NAME + extension));
  for (const path of [...programs, runtimePathOf(home)]) {
    removeSpares(path);
    removeFiles(dirname(path), [basename(path)]);
  }
  const names = [PLUGINS_FOLDER, RELEASES_FOLDER, PROGRAM_FOLDER];
  const folders = [...names.map((name) => join(home, name)), dirname(runtimePathOf(home))];
  folders.forEach(removeIfEmpty);
  return folders.filter((folder) => statIfPresent(folder)?.isDirectory)
    .flatMap((folder) => filesBelow(folder).map((name) => join(folder, name)));
}

/** `current.json` stays with the setups, so that a later `init` goes on from them. */
export function uninstall(folder: string): UninstallResult {
  if (!statIfPresent(folder)?.isDirectory) throw notAnInstallation(resolve(folder));
  const home = Deno.realPathSync(folder);
  const [latest] = setupHistory(home);
  if (latest === undefined) throw notAnInstallation(home);
  const current = hasCurrentSetup(home) ? readCurrentSetup(home) : undefined;
  const path = registrationPathOf(home, latest);
  const registration = parseRegistration(path, readRegistrationBytes(path, current?.registration_sha256));
  const { workspace_root: root, settings = {} } = registration;
  const hosts = HOOK_HOST_NAMES.filter((host) => current?.plugins[host]);

  const lock = lockInstallation(home);
  try {
    forgetAllCaches(root);
    return {
      installation: home,
      hosts: hosts.map((host) => ({ host, remove: removalCommands(home, host) })),
      left: removePrograms(home, hosts),
      kept: {
        record: stateDirectoryOf(root),
        record_in_postgres: isInPostgres({ settings }),
        backups: [join(home, "backups"), backupDirectoryOf(root)].filter(statIfPresent),
        setups: setupNames(home).reverse().map((name) => join(home, name)),
      },
    };
  } finally {
    lock.close();
  }
}
