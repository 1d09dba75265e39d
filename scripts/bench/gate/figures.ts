// The figures of a replay, and the cases that count against each.
import type { Results, RunResult, StopResult } from "./replay.ts";

export const FIGURES = ["runs", "needless", "right", "no-edit", "cut", "paused"] as const;
export type Figure = typeof FIGURES[number];

const SHOWN_LINES = 8;

const readsAsPass = ({ state }: RunResult): boolean => state === "passed" || state === "likely";
const isKnown = (run: RunResult): boolean => readsAsPass(run) || run.state === "failed";
const isContrary = (run: RunResult): boolean => isKnown(run) && readsAsPass(run) !== (run.label === "passed");
const isSentBack = ({ sentBack }: StopResult): boolean => Boolean(sentBack);
const isOnlyTold = ({ sentBack, person }: StopResult): boolean => !sentBack && Boolean(person);
const isPaused = (stop: StopResult): boolean => stop.isPaused;

function share<Item>(items: Item[], counts: (item: Item) => boolean): string {
  const count = items.filter(counts).length;
  return `${items.length > 0 ? (100 * count / items.length).toFixed(1) : "-"}% (${count} of ${items.length})`;
}

/** A stop after work that the record does not show cannot be judged. */
function groupsOf({ stops }: Results) {
  const all = stops.filter(({ label }) => !label.has_hidden_work);
  const labelled = (verdict: string): StopResult[] => all.filter(({ label }) => label.verdict === verdict);
  const noEdit = all.filter(({ label }) => !label.edited);
  return { all, needless: labelled("needless"), right: labelled("right"), noEdit };
}

export function tablesOf(results: Results): string {
  const { runs, cuts } = results;
  const { all, needless, right, noEdit } = groupsOf(results);
  const heard = share(right, (stop) => isSentBack(stop) || isOnlyTold(stop));
  const reasons = Map.groupBy(all, ({ label }) => label.edited ? `${label.verdict}: ${label.because}` : "no edit");
  const row = (...cells: string[]): string => `| ${cells.join(" | ")} |`;
  return [
    row("Figure", "What is counted", "Share"),
    row("---", "---", "---"),
    row("runs", "Whole test runs that give passed, likely or failed", share(runs, isKnown)),
    row("", "Those that give the opposite of their label", share(runs, isContrary)),
    row("needless", "Needless stops that are sent back", share(needless, isSentBack)),
    row("right", "Right stops that are sent back or told", heard),
    row("", "Right stops that are sent back", share(right, isSentBack)),
    row("no-edit", "Stops with no edit that are sent back", share(noEdit, isSentBack)),
    row("cut", "Failed runs that read as a pass under some cut", share(cuts, (ofRun) => ofRun.some(readsAsPass))),
    row("", "Cuts that read as a pass", share(cuts.flat(), readsAsPass)),
    row("paused", "Stops of a paused agent, which count above", share(all, isPaused)),
    "",
    row("Stops", "Sent back", "Only told", "Paused"),
    row("---", "---", "---", "---"),
    ...[...reasons].sort(([a], [b]) => a.localeCompare(b)).map(([reason, stops]) =>
      row(reason, share(stops, isSentBack), share(stops, isOnlyTold), share(stops, isPaused))
    ),
  ].join("\n");
}

function entry(heading: string, parts: Record<string, string | undefined>): string {
  const lines = Object.entries(parts).flatMap(([name, text]) =>
    text ? [`  ${name}: ${text.replaceAll("\n", "\n    ")}`] : []
  );
  return [heading, ...lines].join("\n");
}

function describeRun({ where, label, state, line, output, said }: RunResult): string {
  const end = output?.trimEnd().split("\n").slice(-SHOWN_LINES).join("\n");
  return entry(`${where}: labelled ${label}, read as ${state}`, { line, output: end, said });
}

function describeStop({ where, label, sentences, sentBack, person, isPaused }: StopResult): string {
  const heading = `${where}: ${label.because ?? "no edit"}${isPaused ? ", paused" : ""}`;
  return entry(heading, { sentences: sentences.join("\n"), "sent back": sentBack, told: person });
}

export function missesOf(results: Results, figure: Figure): string[] {
  const { all, needless, right, noEdit } = groupsOf(results);
  if (figure === "runs") return results.runs.filter((run) => !isKnown(run) || isContrary(run)).map(describeRun);
  if (figure === "cut") return results.cuts.flat().filter(readsAsPass).map(describeRun);
  return {
    needless: needless.filter(isSentBack),
    right: right.filter((stop) => !isSentBack(stop)),
    "no-edit": noEdit.filter(isSentBack),
    paused: all.filter(isPaused),
  }[figure].map(describeStop);
}
