import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { LocalFiles, noteHostActivity, stateDirectoryOf, wordKeyOf } from "../../src/config/state_directory.ts";
import { scanTree } from "../../src/adapters/tree/scan.ts";
import { scratch } from "../support/program.ts";

Deno.test("a state folder that goes after a writer has found it stays gone", () => {
  const [workspace, project] = [scratch(), scratch()];
  Deno.writeTextFileSync(`${project}/a.txt`, "a");
  Deno.mkdirSync(stateDirectoryOf(workspace));
  const files = new LocalFiles(workspace, "projects", "one");
  assert(files.makeFolder());
  Deno.removeSync(stateDirectoryOf(workspace), { recursive: true });

  scanTree(project, { cacheDirectory: files.path, leaveOut: [] });
  files.write("a", 1);
  files.writeOnce("b", 1);
  noteHostActivity(workspace, "codex", "hook");
  assert.notEqual(wordKeyOf(workspace).id, wordKeyOf(workspace).id);
  assert(!existsSync(stateDirectoryOf(workspace)));
});
