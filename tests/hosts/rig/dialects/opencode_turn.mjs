// One turn under `opencode serve`, for Node.js. Unlike `opencode run`, the server stays to take a prompt that follows a
// stop, as the terminal does. Arguments: the prompt, and `--continue` to resume the latest session.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdir, rmdir } from "node:fs/promises";
import process from "node:process";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";

const POLL_MS = 200;
const QUIET_POLLS = 5;

const [text, resume] = process.argv.slice(2);

// Two hosts that start at once in a new home both try to create its database, and one of them fails.
const LOCK = `${process.env.HOME}/starting`;
while (await mkdir(LOCK).catch(({ code }) => code === "EEXIST")) await setTimeout(POLL_MS);

const server = spawn("opencode", ["serve", "--hostname=127.0.0.1"], { stdio: ["ignore", "pipe", "inherit"] });

async function address() {
  for await (const line of createInterface({ input: server.stdout })) {
    const [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(line) ?? [];
    if (url) return url;
  }
  throw new Error("The server did not start");
}

const url = await address().finally(() => rmdir(LOCK));

async function request(path, body) {
  const post = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(url + path, body && post);
  if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
  return await response.json();
}

/** The host is idle while our hook decides whether the turn goes on, so that counts as work too. */
async function isAtWork() {
  return spawnSync("pgrep", ["-P", String(server.pid), "-f", " hook --host "]).status === 0 ||
    Object.keys(await request("/session/status")).length > 0;
}

const { id } = resume ? (await request("/session?roots=true"))[0] : await request("/session", {});
await request(`/session/${id}/message`, { parts: [{ type: "text", text }] });
for (let quiet = 0; quiet < QUIET_POLLS; quiet = await isAtWork() ? 0 : quiet + 1) await setTimeout(POLL_MS);
await request("/global/dispose", {});
server.kill();
await once(server, "exit");
