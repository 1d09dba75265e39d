// Each reader as the program calls it, with valid inputs and the size of the largest that can reach it.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse as parseYaml } from "yaml";
import { PROJECT_ROOT } from "../../../scripts/project.ts";
import { scan } from "../../../src/adapters/gape/scan.ts";
import { MAX_MANIFEST_BYTES } from "../../../src/adapters/gape/walk.ts";
import { wrapDescription } from "../../../src/adapters/integration/from_openapi.ts";
import { analyze, discover, normalize, readIntegration, validate } from "../../../src/adapters/integration/steps.ts";
import { readJunitReport } from "../../../src/adapters/junit/report.ts";
import { retryAfterSeconds } from "../../../src/adapters/models/retry_after.ts";
import { SHELL_LIMITS } from "../../../src/adapters/shell/command.ts";
import { invocationsIn } from "../../../src/adapters/shell/invocations.ts";
import { readShellLine } from "../../../src/adapters/shell/line.ts";
import { isReadOnlyLine } from "../../../src/adapters/shell/read_only.ts";
import { startedBy } from "../../../src/adapters/shell/started.ts";
import { GitIndex } from "../../../src/adapters/tree/git_index.ts";
import { scanTree } from "../../../src/adapters/tree/scan.ts";
import { TreeUnknown } from "../../../src/adapters/tree/unknown.ts";
import { UsageError } from "../../../src/cli/command.ts";
import { timeIn } from "../../../src/cli/time_option.ts";
import { TRANSCRIPT_TAIL_BYTES } from "../../../src/hosts/codex/events.ts";
import { parseJsonc } from "../../../src/platform/jsonc.ts";
import { checkoutAt } from "../../../src/platform/repository.ts";
import { targetOf } from "../../../src/store/postgres/target.ts";
import { parseRules } from "../../../src/workflows/projects/parse_rules.ts";
import { treeOf } from "../../adapters/manifests/reading.ts";
import { captured, endedBy } from "../../hooks/captured.ts";
import * as valid from "./samples.ts";

const [KIB, MIB] = [1024, 1_048_576];

interface Reader {
  samples(): (string | Uint8Array)[];
  maxBytes: number;
  /** What it refuses with, if not a `Refusal`. Its caller gives that a code. */
  refusesWith?: unknown;
  /** Inputs that it has crashed or hung on. */
  onceFailed?: string[];
  read(bytes: Buffer): unknown;
}

/** For a reader of files. Each call writes over the last one's file, and returns the tree's root. */
function placeFor(path, otherFiles = {}) {
  let root;
  return (bytes) => {
    root ??= treeOf({ ...otherFiles, [path]: "" });
    writeFileSync(join(root, path), bytes);
    return root;
  };
}

function shellReader(dialect, lines): Reader {
  return {
    samples: () => lines,
    maxBytes: SHELL_LIMITS.characters,
    read(bytes) {
      const line = bytes.toString();
      const read = readShellLine(line, { folder: "/srv/project", dialect });
      startedBy(line, dialect, read);
      invocationsIn(line, dialect, read, (name) => name.startsWith("packr"));
      isReadOnlyLine(read);
    },
  };
}

/** JSON is YAML too, and in that form its values can be swapped. */
const inBothForms = (text) => [text, JSON.stringify(parseYaml(text, { merge: true }))];

/** A scan, so that what is made of the manifest afterwards is tried too. */
function manifestReader(name, sample): Reader {
  const place = placeFor(name, { "crates/b/package.json": { name: "b" } });
  const samples = () => name.endsWith(".yaml") ? inBothForms(sample) : [sample];
  return { samples, maxBytes: MAX_MANIFEST_BYTES, read: (bytes) => scan(place(bytes)) };
}

/** As Git writes them: versions 2, 3 and 4. */
function gitIndexes() {
  const root = treeOf({ "a.txt": "", "src/é.ts": "", "src/deep/b.ts": "", "later": "" });
  const git = (...args) => execFileSync("git", args, { cwd: root, stdio: "pipe" });
  git("init");
  return [["add", "a.txt", "src"], ["add", "--intent-to-add", "later"], ["update-index", "--index-version", "4"]]
    .map((args) => git(...args) && readFileSync(join(root, ".git/index")));
}

function readWholeIntegration(bytes) {
  const integration = readIntegration(bytes);
  for (const view of [discover, normalize, validate, analyze]) JSON.stringify(view(integration));
}

const JUNIT_FOLDER = join(PROJECT_ROOT, "tests/fixtures/junit");
const CODEX_ENTRIES = captured("codex", "transcript-of-many-endings");
const CODEX_EVENT = CODEX_ENTRIES.find(({ hook_event_name }) => hook_event_name === "PostToolUse");
const [placeReport, placeIndex, placeTranscript] = ["junit.xml", ".git/index", "t.jsonl"].map((path) => placeFor(path));
const placeIgnoreRules = placeFor(".gitignore", { "dist/a.log": "", "src/a/b/c/d/gen1.ts": "", ["a".repeat(100)]: "" });
const requestOf = (bytes) => Buffer.from(wrapDescription(bytes, "pets", undefined, undefined).text);

export const READERS: Record<string, Reader> = {
  "a bash line": { ...shellReader("bash", valid.BASH_LINES), onceFailed: ["f() ".repeat(20_000)] },
  "a PowerShell line": shellReader("powershell", valid.POWERSHELL_LINES),
  "a JUnit report": {
    samples: () => readdirSync(JUNIT_FOLDER).sort().map((name) => readFileSync(join(JUNIT_FOLDER, name))),
    maxBytes: MIB,
    read(bytes) {
      const { verdict, tests } = readJunitReport(join(placeReport(bytes), "junit.xml"));
      assert(verdict !== "passed" || tests > 0);
    },
  },
  "a Git index": {
    samples: gitIndexes,
    maxBytes: MIB,
    refusesWith: TreeUnknown,
    read: (bytes) => new GitIndex(checkoutAt(placeIndex(bytes))).tracks("src/deep"),
  },
  "a .gitignore": {
    samples: () => [valid.IGNORE_RULES],
    maxBytes: 256 * KIB,
    refusesWith: TreeUnknown,
    onceFailed: [`src/${"*a".repeat(8000)}`],
    async read(bytes) {
      const root = placeIgnoreRules(bytes);
      await scan(root);
      scanTree(root, { leaveOut: [] });
    },
  },
  "packr.jsonc": {
    samples: () => [valid.RULES, JSON.stringify(parseJsonc(Buffer.from(valid.RULES)))],
    maxBytes: 256 * KIB,
    onceFailed: [valid.RULES.replace("!*.md", "{".repeat(250_000))],
    read: (bytes) => parseRules("packr.jsonc", bytes),
  },
  ...Object.fromEntries(Object.entries(valid.MANIFESTS).map(([name, sample]) => [name, manifestReader(name, sample)])),
  "an OpenAPI description": {
    samples: () => [...inBothForms(valid.OPENAPI_YAML), JSON.stringify(valid.SWAGGER)],
    maxBytes: MIB,
    onceFailed: [
      JSON.stringify(valid.SWAGGER).replace('"application/json"', '{"toString":1}'),
      valid.OPENAPI_YAML.replace("schemas/Named", "/".repeat(200_000)),
    ],
    read: (bytes) => readWholeIntegration(requestOf(bytes)),
  },
  "an integration request": {
    samples: () =>
      [valid.OPENAPI_YAML, JSON.stringify(valid.SWAGGER)]
        .map((text) => JSON.stringify(JSON.parse(requestOf(Buffer.from(text)).toString()))),
    maxBytes: MIB,
    read: readWholeIntegration,
  },
  "a Codex transcript": {
    // A few records at a time, so that an edit often falls on a field that is read.
    samples: () =>
      CODEX_ENTRIES.filter(({ payload }) => payload).map((entry) => JSON.stringify(entry))
        .map((_, index, lines) => lines.slice(index, index + 1 + index % 3).join("\n")),
    maxBytes: TRANSCRIPT_TAIL_BYTES,
    read(bytes) {
      const transcript_path = join(placeTranscript(bytes), "t.jsonl");
      endedBy("codex", { ...CODEX_EVENT, transcript_path });
      endedBy("codex", { ...CODEX_EVENT, hook_event_name: "Stop", tool_use_id: undefined, transcript_path });
    },
  },
  "a PostgreSQL URL": {
    samples: () => ["postgresql://ada:p%40ss@db:5432,[::1]:5433/work?sslmode=require&connect_timeout=5"],
    maxBytes: 64 * KIB,
    read: (bytes) => targetOf(bytes.toString()),
  },
  "a --since time": {
    samples: () => ["12h", "7d", "2026-03-01", "2026-03-01T09:30", "2026-03-01T09:30:15+02:00"],
    maxBytes: 128 * KIB,
    refusesWith: UsageError,
    read(bytes) {
      const seconds = timeIn("--since", bytes.toString(), "end");
      // The report prints it as a date.
      if (seconds !== undefined) new Date(seconds * 1000).toISOString();
    },
  },
  "a Retry-After header": {
    samples: () => ["120", "1.5", "Sun, 06 Nov 1994 08:49:37 GMT", "Sun Nov  6 08:49:37 1994"],
    maxBytes: 64 * KIB,
    read(bytes) {
      // The constructor of Headers is slow on a long run of spaces, and a reply's headers do not pass through it.
      const seconds = retryAfterSeconds(new Map([["retry-after", bytes.toString("latin1")]]), 0);
      assert(seconds === undefined || (Number.isSafeInteger(seconds) && seconds >= 0), `${seconds}`);
    },
  },
};
