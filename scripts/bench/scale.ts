import { join } from "node:path";
import { compare, percentile, row } from "./measure.ts";
import type { Bench } from "./peers.ts";
import { missingMeasures, UNTIMED_COMMANDS } from "./scale/coverage.ts";
import { commandRound, hookRound } from "./scale/process_rounds.ts";
import { seedRecord } from "./scale/seed.ts";
import { Subject } from "./scale/subject.ts";
import * as tools from "./scale/tool_rounds.ts";

const TARGET_RATIO = 1.5;

/** Writes get fewer rounds than reads, because each makes the small record larger. */
const ROUNDS = { reading: 101, writing: 31, process: 7 };

/** The two take turns, so that a busy moment on the machine falls on both alike. */
async function inTurns<On>(rounds: number, both: On[], round: (on: On) => Promise<void>): Promise<void> {
  for (let number = 0; number < rounds; number++) {
    for (const on of number % 2 === 0 ? both : both.toReversed()) await round(on);
  }
}

export async function playRounds(small: Subject, large: Subject, rounds: typeof ROUNDS): Promise<void> {
  const both = [small, large];
  await inTurns(rounds.reading, both, tools.readingRound);
  for (const round of [tools.verdictRound, tools.knowledgeRound, tools.adapterRound]) {
    await inTurns(rounds.writing, both, round);
  }
  for (const round of [hookRound, commandRound]) await inTurns(rounds.process, both, round);
  for (const round of [tools.taskRound, tools.missionRound]) await inTurns(rounds.writing, both, round);
  await using ofSmall = await tools.withReviewer(small);
  await using ofLarge = await tools.withReviewer(large);
  await inTurns(rounds.writing, [ofSmall, ofLarge], ({ round }) => round());
}

export function printRatios(small: Subject, large: Subject): void {
  const names = [...large.timings.keys()].sort();
  const over: string[] = [];
  for (const name of names) {
    const [few, many] = [small.timings.get(name), large.timings.get(name)];
    if (!few || !many) throw new Error(`${name} was timed on one record only`);
    const [fewMs, manyMs] = [percentile(few.samplesMs, 0.5), percentile(many.samplesMs, 0.5)];
    const growth = many.answerBytes / few.answerBytes;
    const longer = growth > TARGET_RATIO ? ` (its answer is ${growth.toFixed(1)} times as long)` : "";
    compare(`${name}, at 10,000${longer}`, manyMs, "at 100", fewMs);
    if (manyMs > TARGET_RATIO * fewMs) over.push(name);
  }
  row(`Over ${TARGET_RATIO} times their cost at 100`, `${over.length} of ${names.length}`, over.join("; "));
  for (const [reason, commands] of Object.entries(UNTIMED_COMMANDS)) {
    row(`Not timed, as ${reason}`, commands.join(", "));
  }
  const missing = missingMeasures(names);
  if (missing.length > 0) throw new Error(`The scale benchmark does not time: ${missing.join(", ")}`);
}

/** Whether anything costs more at 10,000 tasks, agents, operations and notes, and a million events, than at 100. */
export async function benchScale({ program, folder }: Bench): Promise<void> {
  const seeded = async (hundreds: number): Promise<Subject> => {
    const site = join(folder, `scale-${hundreds}`);
    await seedRecord(join(site, "workspace"), hundreds);
    return await Subject.open(site, program);
  };
  await using large = await seeded(100);
  await using small = await seeded(1);
  await playRounds(small, large, ROUNDS);
  printRatios(small, large);
}
