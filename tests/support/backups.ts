import assert from "node:assert/strict";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { agentOn } from "./governance.ts";
import { peer, reply } from "./peer.ts";
import { cli, cliJson, newSite, open, scratch } from "./program.ts";

export const HEALTH = "vibepackr.headless.health";

/** A registered workspace with a control plane that counts its requests. */
export async function countedWorkspace(changes = {}) {
  const plane = await peer((socket) => reply(socket, { fine: true }));
  const site = newSite();
  const descriptor = await site.register({ control_plane_socket: plane.path, ...changes });
  const at = ["--registration", descriptor.registration];
  const self = {
    plane,
    site,
    at,
    storePath: join(site.workspace, ".packr/journal.db"),
    serve: () => open(descriptor),
    operate: (session, ref) => session.send(HEALTH, site.envelope(ref)),
    journal: (...args) => cli("journal", ...args, ...at),
    journalJson: (...args) => cliJson("journal", ...args, ...at),
    /** Runs `journal backup` or `journal checkpoint`, and returns the file's path. */
    write: async (command) => (await self.journalJson(command, "--out", join(scratch(), command))).path,
    /** Runs these operations, and leaves a note of each, in a server that then stops. */
    async work(...refs) {
      await using session = await self.serve();
      const agent = await agentOn(session, "ada");
      for (const ref of refs) {
        assert.equal((await self.operate(session, ref)).isError, false);
        await agent.call("leave_note", { summary: `Walrus ${ref} is done` });
      }
    },
    [Symbol.asyncDispose]: () => plane[Symbol.asyncDispose](),
  };
  return self;
}

export function runSql(path, statements) {
  using database = new DatabaseSync(path, { enableForeignKeyConstraints: false });
  database.exec(statements);
}

/** Overwrites the first page of a table or an index. */
export function spoil(path, name) {
  const database = new DatabaseSync(path);
  const { rootpage } = database.prepare("select rootpage from sqlite_schema where name = ?").get(name);
  const { page_size } = database.prepare("PRAGMA page_size").get();
  database.close();
  Deno.writeFileSync(path, Deno.readFileSync(path).fill(0xff, (rootpage - 1) * page_size, rootpage * page_size));
}
