import { type Content, type Markup, markup } from "./markup.ts";
import { type CheckInBucket, type Dimension, DIMENSIONS, type RiskLevels } from "../model.ts";
import { emptyNotice } from "./parts.ts";
import { type Axis, lineKey, Plot, type Point, shapeKey } from "./plot.ts";

const MAX_INTERVALS = 5;

const MEANINGS: Record<Dimension, string> = { E: "progress", I: "integrity", S: "disorder", V: "E − I, smoothed" };

// Marks differ in shape and lines in dashes, so nothing rests on colour alone.
const GUIDE_MARK = markup`<path class="guide-mark" d="M0-5l5 9h-10z"/>`;
const HALT_MARK = markup`<path class="halt-mark" d="M-5-5h10v10h-10z"/>`;

function checkInAxis(series: CheckInBucket[]): Axis {
  const total = series.reduce((sum, { count }) => sum + count, 0);
  const least = Math.max(1, total / MAX_INTERVALS);
  const magnitude = 10 ** Math.floor(Math.log10(least));
  const step = magnitude * ([1, 2, 3, 4, 5].find((factor) => factor * magnitude >= least) ?? 10);
  return { label: "Check-in", ticks: Array.from({ length: Math.ceil(total / step) + 1 }, (_, i) => i * step) };
}

function pointOf({ first, count }: CheckInBucket, value: number): Point {
  return [first + (count - 1) / 2, value];
}

function riskChart(series: CheckInBucket[], x: Axis, levels: RiskLevels): Markup {
  const plot = new Plot(x, { label: "Risk", ticks: [0, 0.5, 1] });
  const risk = (bucket: CheckInBucket): Point => pointOf(bucket, bucket.worst_risk);
  const level = (style: string, y: number): Markup => plot.line(style, [[0, y], [Math.max(...x.ticks), y]]);
  return plot.figure("Risk and verdicts", [
    level("guide-level", levels.guide),
    level("pause-level", levels.pause),
    plot.line("risk", series.map(risk)),
    series.map((bucket) => bucket.guides > 0 && plot.at(risk(bucket), GUIDE_MARK)),
    series.map((bucket) => bucket.halts > 0 && plot.at(pointOf(bucket, 1), HALT_MARK)),
  ], [
    lineKey("risk", "risk"),
    shapeKey(GUIDE_MARK, "guided"),
    shapeKey(HALT_MARK, "paused or rejected"),
    lineKey("guide-level", `guide at ${levels.guide}`),
    lineKey("pause-level", `pause at ${levels.pause}`),
  ]);
}

function stateChart(series: CheckInBucket[], x: Axis): Markup {
  const lowest = Math.min(0, ...series.map(({ V }) => V));
  const plot = new Plot(x, { label: "Value", ticks: [-1, -0.5, 0, 0.5, 1].filter((tick) => tick > lowest - 0.5) });
  return plot.figure(
    "State (EISV)",
    DIMENSIONS.map((name) => plot.line(name, series.map((bucket) => pointOf(bucket, bucket[name])))),
    DIMENSIONS.map((name) => lineKey(name, `${name}: ${MEANINGS[name]}`)),
  );
}

export function checkInCharts(series: CheckInBucket[], levels: RiskLevels): Content {
  if (series.length === 0) {
    return emptyNotice(markup`No check-ins yet. Each <code>process_agent_update</code> adds a point.`);
  }
  const x = checkInAxis(series);
  return [riskChart(series, x, levels), stateChart(series, x)];
}
