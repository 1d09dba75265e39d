// An agent's charts, each with what it means. Where there is nothing to draw, a sentence says so.
import type { VNode } from "preact";
import { percent } from "../../platform/wording.ts";
import type { CheckInBucket, Dimension, Measures } from "../model.ts";
import { useContents } from "./contents.ts";

const WIDTH = 300;
const HEIGHT = 80;

interface Measure {
  field: Dimension | "worst_risk";
  name: string;
  meaning: string;
  lowest: number;
}

const MEASURES: Measure[] = [
  { field: "worst_risk", name: "Risk", meaning: "How near it was to a pause.", lowest: 0 },
  { field: "E", name: "Progress (E)", meaning: "How much of its recent work succeeded.", lowest: 0 },
  { field: "I", name: "Integrity (I)", meaning: "How well its claims matched the outcomes.", lowest: 0 },
  { field: "S", name: "Disorder (S)", meaning: "Repeated calls and runs of errors. Lower is better.", lowest: 0 },
  {
    field: "V",
    name: "Imbalance (V)",
    meaning: "Progress less integrity. Above 0, claims fare worse than work.",
    lowest: -1,
  },
];

function Chart({ measure, series }: { measure: Measure; series: CheckInBucket[] }): VNode {
  const { field, name, meaning, lowest } = measure;
  const { guide, pause } = useContents().report.risk_levels;
  const isRisk = field === "worst_risk";
  const values = series.map((bucket) => bucket[field]);
  const x = (place: number): number => place / (series.length - 1) * WIDTH;
  const y = (value: number): number => (1 - value) / (1 - lowest) * HEIGHT;
  const [last, least, most] = [values.at(-1) ?? 0, Math.min(...values), Math.max(...values)].map((n) => n.toFixed(2));
  const levels = isRisk ? [guide, pause] : [(1 + lowest) / 2];
  return (
    <figure>
      <figcaption>
        <strong>{name}</strong> <span class="faint">{last} at the end</span>
      </figcaption>
      <svg
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        preserveAspectRatio="none"
        role="img"
        aria-label={`${name} lay between ${least} and ${most}, and ended at ${last}.`}
      >
        {levels.map((level) => <line key={level} class="level" x1={0} x2={WIDTH} y1={y(level)} y2={y(level)} />)}
        {isRisk && series.map(({ halts }, place) =>
          halts > 0 && <line key={place} class="halt" x1={x(place)} x2={x(place)} y1={0} y2={HEIGHT} />
        )}
        <polyline points={values.map((value, place) => `${x(place)},${y(value)}`).join(" ")} />
      </svg>
      <p class="faint">
        {meaning} From {lowest} to 1.{" "}
        {isRisk && `Guidance starts at ${guide} and a pause at ${pause}. An upright line is a pause.`}
      </p>
    </figure>
  );
}

function Charts({ series }: Pick<Measures, "series">): VNode {
  const last = series.at(-1);
  if (!last || series.length < 2) {
    return (
      <p class="empty">It has {last ? "checked in only once" : "never checked in"}, so there is no trend to draw.</p>
    );
  }
  const checkIns = (last.first + last.count - 1).toLocaleString();
  return (
    <>
      <p class="about">
        Over its {checkIns} check-ins, from left to right. E, I, S and V describe, and decide nothing.
      </p>
      <div class="charts">{MEASURES.map((one) => <Chart key={one.field} measure={one} series={series} />)}</div>
    </>
  );
}

function Calibration({ calibration }: Pick<Measures, "calibration">): VNode {
  if (calibration.length === 0) return <p class="empty">None of its claims has been set against an outcome yet.</p>;
  return (
    <table>
      <thead>
        <tr>
          <th scope="col">When it was this sure</th>
          <th scope="col">It was right</th>
          <th scope="col">Claims</th>
        </tr>
      </thead>
      <tbody>
        {calibration.map(({ confidence, accuracy, count }) => (
          <tr key={confidence}>
            <th scope="row">{percent(confidence)}</th>
            <td>{percent(accuracy)}</td>
            <td>{count.toLocaleString()}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function AgentMeasures({ measures }: { measures: Measures }): VNode {
  return (
    <section>
      <h2>How it has fared</h2>
      <Charts series={measures.series} />
      <Calibration calibration={measures.calibration} />
    </section>
  );
}
