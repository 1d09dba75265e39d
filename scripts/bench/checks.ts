import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { ensureDirectory } from "../../src/platform/private_files.ts";
import { type Launch, launchOf } from "../../src/platform/program.ts";
import { runToEnd } from "../driver/command.ts";
import { compare, medians, row } from "./measure.ts";
import type { Bench } from "./peers.ts";

const ROUNDS = 61;
const FILES = 20_000;
const FILES_PER_FOLDER = 10;
const FOLDERS_PER_PACKAGE = 20;
/** Neither Git nor we trust the times of a file that was only just written. */
const SETTLING_MS = 3000;
const RULES = { checks: { test: { command: "npm test", tests: ["*.test.js"] } } };

async function succeed(launch: Launch, cwd: string): Promise<void> {
  const { code, stdout, stderr } = await runToEnd(launch, "", cwd);
  if (code !== 0) throw new Error(stdout + stderr);
}

/** Packages with a .gitignore and ignored output each, and a test in every folder. */
function writeSources(root: string): void {
  const write = (path: string, text: string): void => {
    Deno.mkdirSync(dirname(join(root, path)), { recursive: true });
    Deno.writeTextFileSync(join(root, path), text);
  };
  for (let file = 0; file < FILES; file++) {
    const folder = Math.floor(file / FILES_PER_FOLDER);
    const owner = `packages/p${Math.floor(folder / FOLDERS_PER_PACKAGE)}`;
    if (file % (FILES_PER_FOLDER * FOLDERS_PER_PACKAGE) === 1) {
      write(`${owner}/.gitignore`, "dist/\n*.log\n");
      write(`${owner}/dist/index.js`, "// built\n");
    } else {
      const ending = file % FILES_PER_FOLDER === 0 ? ".test.js" : ".js";
      write(`${owner}/part${folder}/module${file}${ending}`, `// ${file}\n`.repeat(200));
    }
  }
}

/** A committed repository whose check has passed, so that `check status` fails if it ever sees other files. */
async function projectOf({ program, folder }: Bench, name: string, fill?: (root: string) => void) {
  const root = join(folder, name);
  ensureDirectory(root);
  Deno.writeTextFileSync(join(root, "packr.jsonc"), JSON.stringify(RULES));
  fill?.(root);
  const git = (...args: string[]) => succeed({ command: "git", args }, root);
  const check = (...args: string[]) => succeed(launchOf(program, ["check", ...args, "--workspace", root]), root);
  await git("init");
  await git("add", ".");
  await git("-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0", "commit", "-qm", "Start");
  await sleep(SETTLING_MS);
  await check("record", "test", "--exit-code", "0");
  return { root, checkStatus: () => check("status"), gitStatus: () => git("status") };
}

/** A process that goes on running, as the server does. */
function startScanner(root: string, cacheDirectory: string) {
  const { command, args } = launchOf(fileURLToPath(import.meta.resolve("./scanner.ts")), [root, cacheDirectory]);
  const child = new Deno.Command(command, { args, stdin: "piped", stdout: "piped" }).spawn();
  const [input, output] = [child.stdin.getWriter(), child.stdout.getReader()];
  return {
    async scan(): Promise<void> {
      await input.write(Buffer.from("\n"));
      for (;;) {
        const { value } = await output.read();
        if (!value) throw new Error("The scanner ended before it answered");
        if (Buffer.from(value).includes("\n")) return;
      }
    },
    async [Symbol.asyncDispose](): Promise<void> {
      await input.close();
      await child.status;
    },
  };
}

/** What it costs to know that no file has changed. The program's own start is the same command on one file. */
export async function benchChecks(bench: Bench): Promise<void> {
  const large = await projectOf(bench, "checks-large", writeSources);
  const small = await projectOf(bench, "checks-small");
  await using scanner = startScanner(large.root, join(bench.folder, "checks-cache"));
  const { scan } = scanner;
  await scan();
  const ms = await medians(ROUNDS, { large: large.checkStatus, small: small.checkStatus, scan, git: large.gitStatus });
  row("check status, warm, at 20,000 files", `${ms.large.toFixed(0)} ms`, `at one file: ${ms.small.toFixed(0)} ms`);
  compare("The same, beyond the program's start", ms.large - ms.small, "git status", ms.git);
  compare("A warm scan and digest in a running process, at 20,000 files", ms.scan, "git status", ms.git);
}
