// `opencode plugin` adds to the host's settings, and no command undoes that. The host also loads every file in its
// plugins folder, so the person puts one line there that points to our script. An upgrade then needs no reinstall.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { SERVER_NAME } from "../../platform/program.ts";
import { powerShellString } from "../../platform/shell.ts";

export const SCRIPT_FILE = `${SERVER_NAME}.js`;

/** As a person knows it. The commands also honour XDG_CONFIG_HOME, as the host does on every system. */
export const LOADER_PATH = `~/.config/opencode/plugins/${SCRIPT_FILE}`;

// The shell that runs the command finds the folder, because whoever ran `init` may be somebody else.
const POSIX_FOLDER = '"${XDG_CONFIG_HOME:-$HOME/.config}/opencode/plugins"';

// Windows PowerShell drops double quotes from a program's arguments, so its commands have none.
const WINDOWS_FILE =
  "(Join-Path $(if ($env:XDG_CONFIG_HOME) { $env:XDG_CONFIG_HOME } else { Join-Path $HOME .config }) " +
  `opencode/plugins/${SCRIPT_FILE})`;

const POWERSHELL = ["powershell", "-NoProfile", "-Command"];

export function installCommand(folder: string, isWindows: boolean): string[] {
  const url = pathToFileURL(join(folder, SCRIPT_FILE)).href.replaceAll("'", "%27");
  if (isWindows) {
    const line = powerShellString(`export { default } from '${url}';`);
    return [...POWERSHELL, `$null = New-Item -Force -ItemType File -Path ${WINDOWS_FILE} -Value ${line}`];
  }
  const write = `d=${POSIX_FOLDER}; mkdir -p "$d" && echo "$0" > "$d/${SCRIPT_FILE}"`;
  return ["sh", "-c", write, `export { default } from "${url}";`];
}

export function removeCommand(isWindows: boolean): string[] {
  if (isWindows) return [...POWERSHELL, `Remove-Item -LiteralPath ${WINDOWS_FILE}`];
  return ["sh", "-c", `rm -f ${POSIX_FOLDER}/${SCRIPT_FILE}`];
}
