// The audit's time and memory as its input grows, and on the shapes of input that could break a bound.
import { join } from "node:path";
import { launchOf } from "../../src/platform/program.ts";
import { row } from "./measure.ts";
import type { Bench } from "./peers.ts";

const MEGABYTE = 1e6;
const POLL_MS = 10;
const SOURCE = "export const sum = (a, b) => a + b;\n".repeat(400);
const SUMMARY = "Test Suites: 1 passed, 1 total\nTests:       3 passed, 3 total\nTime:        1 s\n";

/** A turn of Claude Code that reads three files, edits one, runs the tests and says that they pass. */
function turn(sessionId: string, number: number): string {
  let count = 0;
  const record = (type: string, content: unknown, more = {}): string => {
    const [uuid, timestamp] = [crypto.randomUUID(), new Date(1.7e12 + number * 1000 + count++).toISOString()];
    return `${JSON.stringify({ type, uuid, timestamp, sessionId, cwd: "/gone/app", message: { content }, ...more })}\n`;
  };
  const call = (name: string, input: object, stdout: string): string => {
    const id = crypto.randomUUID();
    return record("assistant", [{ type: "tool_use", id, name, input }]) +
      record("user", [{ type: "tool_result", tool_use_id: id, content: stdout }], { toolUseResult: { stdout } });
  };
  return record("user", "Mend it") +
    [1, 2, 3].map((part) => call("Bash", { command: `cat src/part${part}.js` }, SOURCE)).join("") +
    call("Edit", { file_path: `/gone/app/src/${number}.js` }, "Done") +
    call("Bash", { command: `npm test 2>&1 | tail -n ${20 + number}` }, SUMMARY) +
    record("assistant", [{ type: "text", text: "All tests pass." }]);
}

/** Returns how many turns it wrote. */
function writeSession(path: string, bytes: number): number {
  let turns = 0;
  for (let written = 0; written < bytes;) {
    const text = turn(path, turns++);
    Deno.writeTextFileSync(path, text, { append: true });
    written += text.length;
  }
  return turns;
}

const writeSessions = (count: number) => (folder: string): number =>
  Array.from({ length: count }, (_, index) => writeSession(join(folder, `${index}.jsonl`), 2 * MEGABYTE))
    .reduce((sum, turns) => sum + turns);

/** One character past Latin-1 doubles the memory that a text takes. */
function writeLongLines(folder: string): number {
  const path = join(folder, "long.jsonl");
  const turns = writeSession(path, 1);
  for (const megabytes of [500, ...Array(100).fill(2)]) {
    Deno.writeTextFileSync(path, '{"type":"summary","summary":"✓', { append: true });
    for (let part = 0; part < megabytes; part++) Deno.writeTextFileSync(path, "x".repeat(MEGABYTE), { append: true });
    Deno.writeTextFileSync(path, `"}\n{"type":"summary","values":[${"{},".repeat(MEGABYTE / 2)}{}]}\n`, {
      append: true,
    });
  }
  return turns;
}

async function measure(program: string, folder: string, turns: number): Promise<{ ms: number; peak: number }> {
  const { command, args } = launchOf(program, ["check", "audit", folder, "--json"]);
  const start = performance.now();
  const child = new Deno.Command(command, { args, stdout: "piped" }).spawn();
  let peak = 0;
  const poll = setInterval(async () => {
    const status = await Deno.readTextFile(`/proc/${child.pid}/status`).catch(() => "");
    peak = Math.max(peak, Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? 0) * 1024 / MEGABYTE);
  }, POLL_MS);
  const { claims } = await new Response(child.stdout).json().finally(() => clearInterval(poll));
  await child.status;
  if (claims.backed !== turns) throw new Error(`Of ${turns} backed claims the audit made ${JSON.stringify(claims)}`);
  return { ms: performance.now() - start, peak };
}

export async function benchAudit({ program, folder }: Pick<Bench, "program" | "folder">): Promise<void> {
  if (Deno.build.os !== "linux") return;
  const inputs: Record<string, (folder: string) => number> = {
    "100 MB in 50 files": writeSessions(50),
    "1 GB in 500 files": writeSessions(500),
    "1 GB in one file": (folder) => writeSession(join(folder, "one.jsonl"), 1000 * MEGABYTE),
    "a line of 500 MB, and 201 of 1.5 to 2 MB": writeLongLines,
  };
  let firstMs: number | undefined;
  for (const [name, write] of Object.entries(inputs)) {
    const input = Deno.makeTempDirSync({ dir: folder });
    const { ms, peak } = await measure(program, input, write(input));
    Deno.removeSync(input, { recursive: true });
    const beside = firstMs ? [`100 MB: ${(firstMs / 1000).toFixed(1)} s`, (ms / firstMs).toFixed(1)] : [];
    row(`check audit of ${name}`, `${(ms / 1000).toFixed(1)} s, ${peak.toFixed(0)} MB`, ...beside);
    firstMs ??= ms;
  }
}
