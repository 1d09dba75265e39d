import { type Markup, markup } from "./markup.ts";
import type { CalibrationReport } from "../model.ts";
import { emptyNotice, formatCount } from "./parts.ts";
import { lineKey, Plot, shapeKey } from "./plot.ts";

const TICKS = [0, 0.5, 1];

function dot(radius: number): Markup {
  return markup`<circle class="sample" r="${radius.toFixed(1)}"/>`;
}

export function calibrationChart({ total_samples, brier_score, bins }: CalibrationReport): Markup {
  if (total_samples === 0) {
    return emptyNotice(
      markup`No calibration yet. It needs outcomes that name a check-in's <code>prediction_id</code>.`,
    );
  }
  const plot = new Plot({ label: "Stated confidence", ticks: TICKS }, { label: "Success rate", ticks: TICKS });
  const dots = bins.map(({ count, mean_confidence, accuracy }) =>
    mean_confidence !== null && accuracy !== null &&
    plot.at([mean_confidence, accuracy], dot(3 + 6 * Math.sqrt(count / total_samples)))
  );
  return plot.figure("Calibration", [plot.line("ideal", [[0, 0], [1, 1]]), dots], [
    shapeKey(dot(5), `${formatCount(total_samples, "sample")}, Brier ${brier_score}`),
    lineKey("ideal", "below this: overconfident"),
  ]);
}
