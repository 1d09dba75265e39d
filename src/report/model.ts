/** Some of a list, and how long the whole is. */
export interface Excerpt<Item> {
  items: Item[];
  total: number;
}

export interface AgentLabel {
  uuid: string;
  name: string;
}

export interface AttentionItem {
  kind: string;
  title: string;
  summary: string;
  since: string;
  command: string;
}

export interface TimelineEntry {
  /** An ISO time, or a tick of a mission's own clock. */
  at: string | number;
  title: string;
  /** A word that says how it went, such as a verdict or a receipt. */
  status?: string;
  text?: string;
  by?: AgentLabel;
}

export interface MissionReport {
  id: string;
  objective: string;
  stages: string[];
  stage?: string;
  decision: string;
  reason: string;
  verification?: string;
  budget: { limit: number; spent: number };
  timeline: Excerpt<TimelineEntry>;
}

export const DIMENSIONS = ["E", "I", "S", "V"] as const;
export type Dimension = typeof DIMENSIONS[number];

/** A run of consecutive check-ins. Its dimensions are means. */
export interface CheckInBucket extends Record<Dimension, number> {
  /** Counted from 1. */
  first: number;
  count: number;
  worst_risk: number;
  guides: number;
  halts: number;
}

export interface CalibrationReport {
  total_samples: number;
  brier_score: number | null;
  bins: { count: number; mean_confidence: number | null; accuracy: number | null }[];
}

export interface AgentReport extends AgentLabel {
  model_type: string;
  status: string;
  last_seen_at: string;
  verdict: string;
  risk: number;
  reasons: string[];
  conditions: string[];
  counts: { check_ins: number; outcomes: number; observed_outcomes: number; tool_calls: number };
  series: CheckInBucket[];
  /** Its pauses, resumes and reviews. */
  episodes: Excerpt<TimelineEntry>;
  calibration: CalibrationReport;
}

export interface OperationReport {
  ref: string;
  tool: string;
  reserved_at: string;
  by?: AgentLabel;
  status: "recorded" | "failed" | "uncertain" | "resolved";
  detail?: string;
}

export interface NoteReport {
  summary: string;
  details?: string;
  labels: string[];
  status: string;
  author: AgentLabel;
  updated_at: string;
}

export interface RiskLevels {
  guide: number;
  pause: number;
}

export interface Report {
  workspace: string;
  generated_at: string;
  risk_levels: RiskLevels;
  attention: Excerpt<AttentionItem>;
  missions: Excerpt<MissionReport>;
  agents: Excerpt<AgentReport>;
  operations: Excerpt<OperationReport>;
  notes: Excerpt<NoteReport>;
}
