// A Git repository with real tests and one check, for the scenarios about checks.
import { join } from "node:path";
import type { Host, Turn } from "./host.ts";
import { Installation } from "./installation.ts";

const SENT_BACK = "If you cannot, say plainly that the work is not verified";

export const WRONG = "export const sum = (a, b) => a - b;";
export const RIGHT = "export const sum = (a, b) => a + b;";

const PROJECT = {
  "packr.jsonc": '{ "checks": { "test": { "command": "node --test", "tests": ["*.test.mjs"] } } }',
  "sum.test.mjs": `import assert from "node:assert/strict";
import { test } from "node:test";
import { sum } from "./sum.mjs";
test("adds", () => assert.equal(sum(2, 3), 5));
`,
};

export const task = (action: string, args = {}) => ({ mcp: "task", args: { action, ...args } });

/** `files` are committed too, and may replace the usual ones. */
export async function makeRepository(host: Host, files: Record<string, string>): Promise<void> {
  for (const [name, text] of Object.entries({ ...PROJECT, ...files })) {
    Deno.writeTextFileSync(join(host.project, name), text, { mode: name.endsWith(".sh") ? 0o755 : 0o644 });
  }
  await host.paste("git init -q && git add . && git -c user.name=Ada -c user.email=ada@example.com commit -qm Start");
}

export async function installInRepository(host: Host, files: Record<string, string> = {}): Promise<Installation> {
  await makeRepository(host, files);
  return await Installation.into(host);
}

export async function taskState(packr: Installation, id: string): Promise<string> {
  const { state, verified_by } = await packr.json<{ state: string; verified_by?: string }>("mission", "show", id);
  return `${state} by ${verified_by}`;
}

/** Counts the requests that bring a new demand of the gate, because a host may show the model one demand twice. */
export function timesSentBack({ requests }: Turn): number {
  const demands = requests.filter(({ purpose }) => purpose === "work")
    .map(({ text }) => text.split(SENT_BACK).length);
  return demands.filter((count, index) => count > (demands[index - 1] ?? count)).length;
}
