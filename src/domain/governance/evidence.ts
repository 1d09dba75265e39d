export const OUTCOME_TYPES = ["test_passed", "test_failed", "task_completed", "task_failed", "tool_rejected"] as const;
export type OutcomeType = typeof OUTCOME_TYPES[number];

export type CallOutcome = "succeeded" | "failed" | "unknown";

/** One tool call. Without both digests it can never count as a repeat. */
export interface ToolCall {
  tool: string;
  /** True only when it is known to have succeeded. */
  ok: boolean;
  /** Nothing shows how it ended, so it is neither progress nor a failure. */
  unknown?: true;
  /** It may have changed what later calls give: an edit, or a command that does more than read. */
  changes?: true;
  at: number;
  call?: string;
  result?: string;
  /** A failure that a hook saw, and that the agent has not admitted yet. */
  witnessed?: true;
  /** A hook saw it, so the facts below are known. */
  hooked?: true;
  /** It did not fail, but its output tells of a failure, as that of a piped test does. */
  shows_failure?: true;
  /** It waits on purpose, as a line with `sleep` does. */
  sleeps?: true;
  /** How long it ran, where a hook can tell. The rest of the time since the call before it was spent waiting. */
  seconds?: number;
  /** A digest of the files that its checks ran on. */
  files?: string;
  /** A person's prompt came after it. */
  ends_turn?: true;
}

/** One outcome, set against the confidence that was stated before it. */
export interface Grade {
  type: OutcomeType;
  /** True when another identity reported it. */
  observed: boolean;
  /** True when it is a calibration sample: it names its prediction, or it is a receipt. */
  sampled: boolean;
  confidence?: number;
  prediction?: string;
  /** The mission attempt that a receipt speaks of. */
  attempt?: string;
  /** Kept for calibration only: it repeats what a hook saw, or it precedes a resume. */
  excused?: true;
}

/** All that a verdict rests on. It is bounded, and depends on no threshold. */
export interface Evidence {
  /** The latest tool calls, oldest first. */
  steps: ToolCall[];
  grades: Grade[];
  /** The last confidence that the agent stated. */
  confidence?: number;
}

export const NO_EVIDENCE: Evidence = { steps: [], grades: [] };

const KEPT_STEPS = 40;
const KEPT_GRADES_PER_SOURCE = 30;

export function isGood({ type }: Pick<Grade, "type">): boolean {
  return type === "test_passed" || type === "task_completed";
}

export function outcomeOf({ ok, unknown }: ToolCall): CallOutcome {
  if (unknown) return "unknown";
  return ok ? "succeeded" : "failed";
}

export function withKnownOutcome(calls: ToolCall[]): ToolCall[] {
  return calls.filter(({ unknown }) => !unknown);
}

export function withToolCalls(evidence: Evidence, steps: ToolCall[]): Evidence {
  return { ...evidence, steps: [...evidence.steps, ...steps].slice(-KEPT_STEPS) };
}

export function withTurnEnded(evidence: Evidence): Evidence {
  const last = evidence.steps.at(-1);
  return last ? { ...evidence, steps: evidence.steps.with(-1, { ...last, ends_turn: true }) } : evidence;
}

/** Whether both speak of one piece of work: the same attempt, or a receipt and the agent's report on its claim. */
function sameWork(a: Grade, b: Grade): boolean {
  if (a.attempt && b.attempt) return a.attempt === b.attempt;
  return Boolean(a.attempt ?? b.attempt) && a.sampled && b.sampled && a.prediction !== undefined &&
    a.prediction === b.prediction;
}

/** An observer's receipt outranks any other receipt, which outranks the agent's own report. */
function authority({ observed, attempt }: Grade): number {
  if (observed) return 2;
  return attempt ? 1 : 0;
}

/** The index of the failed call, seen by a hook, that an agent's report admits. -1 when it admits none. */
function admittedCall(calls: ToolCall[], grade: Grade): number {
  if (grade.observed || isGood(grade)) return -1;
  const index = calls.findLastIndex(({ witnessed }) => witnessed);
  // When calls succeeded after that one, the failure of a whole task is about something else.
  const wasGotPast = calls.slice(index).some(({ ok }) => ok);
  return grade.type === "task_failed" && wasGotPast ? -1 : index;
}

export interface Graded {
  evidence: Evidence;
  /** False when a stronger report on the same work stands. */
  counted: boolean;
  displaced: Grade[];
}

/** Adds a grade in place of any weaker or earlier one on the same work. */
export function withGrade(evidence: Evidence, grade: Grade): Graded {
  const displaced = evidence.grades.filter((held) => sameWork(held, grade));
  if (displaced.some((held) => authority(held) > authority(grade))) return { evidence, counted: false, displaced: [] };
  const restated = displaced.some((held) =>
    held.attempt && held.observed === grade.observed && held.type === grade.type
  );
  if (restated) return { evidence, counted: false, displaced: [] };

  // Owning up to a failure that a hook saw must cost nothing more. So such a grade is excused from the scores, and the
  // call loses its mark, so that one failed call excuses one report only.
  const admitted = admittedCall(evidence.steps, grade);
  const steps = evidence.steps.map((step, index) => index === admitted ? { ...step, witnessed: undefined } : step);
  const grades = evidence.grades.filter((held) => !displaced.includes(held));
  // Each source has its own room, so that an agent's reports cannot crowd out an observer's.
  const ofSource = grades.filter(({ observed }) => observed === grade.observed);
  const kept = ofSource.length < KEPT_GRADES_PER_SOURCE ? grades : grades.filter((held) => held !== ofSource[0]);
  const added: Grade = admitted < 0 ? grade : { ...grade, excused: true };
  return { evidence: { ...evidence, steps, grades: [...kept, added] }, counted: true, displaced };
}

/** After a resume only later evidence counts. Grades stay, so that a later receipt can still correct one. */
export function excused(evidence: Evidence): Evidence {
  return { ...evidence, steps: [], grades: evidence.grades.map((grade) => ({ ...grade, excused: true })) };
}

/** Scores are compared and shown to three decimals, so that float error never tips one over a threshold. */
export function rounded(value: number): number {
  return Math.round(value * 1000) / 1000;
}
