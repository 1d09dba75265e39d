import { join } from "node:path";
import pg from "pg";
import { sleep } from "../../src/platform/clock.ts";
import { statIfPresent } from "../../src/platform/files.ts";
import { writePrivate } from "./site.ts";

const DEBIAN_VERSIONS = "/usr/lib/postgresql";
const NOBODY = 65_534;
export const PASSWORD = "s3cret/pass";

/** Debian keeps the server's programs off PATH. */
export function toolPath(name: string): string {
  const [latest] = statIfPresent(DEBIAN_VERSIONS)
    ? [...Deno.readDirSync(DEBIAN_VERSIONS)].map((entry) => entry.name).sort().reverse()
    : [];
  return latest ? join(DEBIAN_VERSIONS, latest, "bin", name) : name;
}

function freePort(): number {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  return listener.addr.port;
}

/** A throwaway PostgreSQL on loopback. */
export class Postgres {
  readonly folder = Deno.makeTempDirSync({ prefix: "packr-pg-" });
  readonly data = join(this.folder, "data");
  readonly url = `postgres://packr_user:${encodeURIComponent(PASSWORD)}@127.0.0.1:${freePort()}/postgres`;
  /** The server refuses to run as root. */
  readonly #user = Deno.uid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  #server: Deno.ChildProcess | undefined;

  static async create(): Promise<Postgres> {
    const self = new Postgres();
    self.own(self.folder);
    const passwordFile = self.own(writePrivate(join(self.folder, "password"), PASSWORD));
    const args = [
      "-D",
      self.data,
      "-U",
      "packr_user",
      "--pwfile",
      passwordFile,
      "-A",
      "scram-sha-256",
      "-E",
      "UTF8",
      "--no-sync",
    ];
    // A collation that is not by bytes, as most real databases have.
    args.push("--locale=C", "--locale-provider=icu", "--icu-locale=en");
    const { success, stderr } = await new Deno.Command(toolPath("initdb"), { args, cwd: self.folder, ...self.#user })
      .output();
    if (!success) throw new Error(new TextDecoder().decode(stderr));
    return self;
  }

  /** Hands a file to the user that the server runs as. */
  own(path: string): string {
    if (this.#user.uid) Deno.chownSync(path, this.#user.uid, this.#user.gid);
    return path;
  }

  async start(...settings: string[]): Promise<this> {
    const options = [
      `port=${new URL(this.url).port}`,
      "listen_addresses=127.0.0.1",
      "unix_socket_directories=",
      ...settings,
    ];
    const args = ["-D", this.data, ...options.flatMap((option) => ["-c", option])];
    this.#server = new Deno.Command(toolPath("postgres"), { args, cwd: this.folder, stderr: "null", ...this.#user })
      .spawn();
    for (let tries = 0;; tries++) {
      try {
        await this.query("select");
        return this;
      } catch (error) {
        if (tries > 300) throw error;
        await sleep(100);
      }
    }
  }

  async connect(): Promise<pg.Client> {
    const client = new pg.Client(this.url).on("error", () => {});
    await client.connect();
    return client;
  }

  async query(sql: string): Promise<unknown[]> {
    const client = await this.connect();
    return (await client.query(sql).finally(() => client.end())).rows;
  }

  /** An immediate stop: no checkpoint and no goodbye, so the next start is a crash recovery. */
  async crash(): Promise<void> {
    this.#server?.kill("SIGQUIT");
    await this.#server?.status;
    this.#server = undefined;
  }

  /** A settings file that puts a workspace on this server. */
  settings(workspace_id: string | undefined, url: string = this.url): string {
    const path = join(this.folder, crypto.randomUUID());
    const store = { kind: "postgres", url_file: writePrivate(`${path}.url`, `${url}\n`), workspace_id };
    return writePrivate(`${path}.json`, JSON.stringify({ store }));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.crash();
    Deno.removeSync(this.folder, { recursive: true });
  }
}
