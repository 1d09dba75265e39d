import { statIfPresent } from "../../platform/files.ts";
import { buildFreshFile } from "../../platform/private_files.ts";
import type { Setup } from "../../setup/setup.ts";
import { databasePathOf } from "../../setup/state_directory.ts";
import type { Audit } from "../../store/audit.ts";
import { copySqlite, openSqlite } from "../../store/sqlite.ts";
import type { Workspace } from "../workspace.ts";
import { verifyJournal } from "./verification.ts";

/** Writes a consistent copy while servers go on, and returns what verifying the copy found. */
export function backUp({ setup }: Workspace, path: string): Promise<Audit> {
  return buildFreshFile(path, async (staging) => {
    await copySqlite(databasePathOf(setup.root), staging);
    const copy = await openSqlite(staging);
    return await verifyJournal(copy).finally(() => copy.close());
  });
}

/** For an upgrade: the copy keeps the format that the earlier release reads. Returns its path, if there is a store. */
export async function backUpUnmigrated(setup: Setup, path: string): Promise<string | undefined> {
  if (!statIfPresent(databasePathOf(setup.root))) return undefined;
  await buildFreshFile(path, (staging) => copySqlite(databasePathOf(setup.root), staging));
  return path;
}
