// Replays recorded agent runs through the verdict model, beside three simple rules.
import { gunzipSync } from "node:zlib";
import { decodeText } from "../src/platform/text.ts";
import { policyOf, PRESETS } from "../src/config/policy.ts";
import { figuresOf, type Judged } from "./bench/verdict_figures.ts";
import { modelRule, type Run, runSchema, SIMPLE_RULES } from "./bench/verdict_rules.ts";

const CODING_SOURCES = ["miniswe", "openhands", "sweagent-py", "sweagent-java"];

function readRuns(path: string): Run[] {
  const bytes = Deno.readFileSync(path);
  const lines = decodeText(path.endsWith(".gz") ? gunzipSync(bytes) : bytes).split("\n");
  return lines.flatMap((line, index) => {
    try {
      return line.trim() ? [runSchema.parse(JSON.parse(line))] : [];
    } catch {
      throw new Error(`Line ${index + 1} is not {"source", "success", "steps": [[tool, call, result, ok], ...]}`);
    }
  });
}

function printTable(runs: Run[]): void {
  const presets = Object.keys(PRESETS) as (keyof typeof PRESETS)[];
  const rules = {
    ...Object.fromEntries(presets.map((preset) => [`Ours, ${preset}`, modelRule(policyOf({ preset }))])),
    ...SIMPLE_RULES,
  };
  console.log(`\n${runs.length} runs from ${[...new Set(runs.map(({ source }) => source))].join(", ")}\n`);
  console.log("| Rule | Successes paused | Failures caught | Steps saved |\n| --- | --- | --- | --- |");
  for (const [name, rule] of Object.entries(rules)) {
    const judged = runs.map((run): Judged => ({ ...run, length: run.steps.length, pausedAt: rule(run.steps) }));
    console.log(`| ${[name, ...figuresOf(judged)].join(" | ")} |`);
  }
}

try {
  if (Deno.args.length !== 1) throw new Error("Usage: deno task bench:verdicts FILE.jsonl[.gz]");
  const groups = Map.groupBy(readRuns(Deno.args[0] as string), ({ source }) => CODING_SOURCES.includes(source));
  for (const runs of [groups.get(true), groups.get(false)]) if (runs) printTable(runs);
} catch (error) {
  console.error((error as Error).message);
  Deno.exitCode = 1;
}
