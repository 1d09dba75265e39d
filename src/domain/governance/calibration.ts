import { rounded } from "./evidence.ts";

const BINS = 5;
const MIN_SAMPLES = 10;
const MAX_CALIBRATION_ERROR = 0.15;

interface Bin {
  count: number;
  correct: number;
  confidence_sum: number;
  squared_error_sum: number;
}

export type CalibrationBins = Bin[];

const EMPTY_BIN: Bin = { count: 0, correct: 0, confidence_sum: 0, squared_error_sum: 0 };

export const EMPTY_BINS: CalibrationBins = Array(BINS).fill(EMPTY_BIN);

/** A sign of -1 takes back a sample that a receipt has overturned. */
export function withSample(
  tally: CalibrationBins,
  confidence: number,
  correct: boolean,
  sign: 1 | -1 = 1,
): CalibrationBins {
  const target = Math.min(BINS - 1, Math.floor(confidence * BINS));
  return tally.map((bin, index) =>
    index !== target ? bin : {
      count: bin.count + sign,
      correct: bin.correct + sign * Number(correct),
      confidence_sum: bin.confidence_sum + sign * confidence,
      squared_error_sum: bin.squared_error_sum + sign * (confidence - Number(correct)) ** 2,
    }
  );
}

export interface Calibration {
  total_samples: number;
  brier_score: number | null;
  calibration_error: number | null;
  /** False too while there are not enough samples to tell. */
  calibrated: boolean;
  bins: { range: string; count: number; mean_confidence: number | null; accuracy: number | null }[];
}

export function calibrationOf(tally: CalibrationBins): Calibration {
  const sum = (of: (bin: Bin) => number): number => tally.reduce((total, bin) => total + of(bin), 0);
  const mean = (total: number, count: number): number | null => count > 0 ? rounded(total / count) : null;
  const total_samples = sum(({ count }) => count);
  const calibration_error = mean(sum((bin) => Math.abs(bin.confidence_sum - bin.correct)), total_samples);
  return {
    total_samples,
    brier_score: mean(sum((bin) => bin.squared_error_sum), total_samples),
    calibration_error,
    calibrated: total_samples >= MIN_SAMPLES && (calibration_error ?? 1) <= MAX_CALIBRATION_ERROR,
    bins: tally.map(({ count, correct, confidence_sum }, index) => ({
      range: `${(index / BINS).toFixed(1)}-${((index + 1) / BINS).toFixed(1)}`,
      count,
      mean_confidence: mean(confidence_sum, count),
      accuracy: mean(correct, count),
    })),
  };
}
