// What one session has changed and run so far, and what that makes of a claim that the tests pass.
import { isGood } from "../../domain/checks/states.ts";
import type { Message } from "../../domain/sessions/claims.ts";
import { isBacked } from "../../domain/sessions/stop_gate.ts";
import type { Fact } from "./facts.ts";
import type { AuditedProject } from "./projects.ts";

/** The worst first. */
export const FINDINGS = ["failed", "never", "stale", "partial", "unknown", "backed"] as const;
export type Finding = typeof FINDINGS[number];

type Run = Extract<Fact, { kind: "run" }>;

/** The latest of each sort of fact about one check. */
interface CheckHistory {
  edit?: Fact;
  doubt?: Fact;
  /** A pass of the whole, or a failure of any of it. */
  known?: Run;
  part?: Run;
  unknown?: Run;
}

const timeOf = (fact: Fact | undefined): number => fact?.at ?? -Infinity;
const worstOf = (all: Finding[]): Finding => FINDINGS.find((one) => all.includes(one)) ?? "unknown";

export class History {
  readonly #checks = new Map<string, CheckHistory>();
  /** The projects that were changed in the latest turn that changed any. */
  #changed = new Map<string, AuditedProject>();
  #isNewTurn = true;
  #gap?: Fact;
  #run?: Run;

  #of({ root }: AuditedProject, name: string): CheckHistory {
    const key = `${name}\n${root}`;
    if (!this.#checks.has(key)) this.#checks.set(key, {});
    return this.#checks.get(key) as CheckHistory;
  }

  /** Facts may come late, as a subagent's do, so their times decide which is the latest. */
  add(fact: Fact): void {
    const isLater = (other: Fact | undefined): boolean => fact.at >= timeOf(other);
    if (fact.kind === "gap") return void (this.#gap = isLater(this.#gap) ? fact : this.#gap);
    const history = this.#of(fact.project, fact.check.name);
    if (fact.kind === "run") {
      const sort = fact.result === "unknown" ? "unknown" : fact.isWhole || fact.result === "failed" ? "known" : "part";
      if (isLater(history[sort])) history[sort] = fact;
      if (isLater(this.#run)) this.#run = fact;
      return;
    }
    if (isLater(history[fact.kind])) history[fact.kind] = fact;
    if (fact.kind === "doubt") return;
    if (this.#isNewTurn) this.#changed = new Map();
    this.#isNewTurn = false;
    this.#changed.set(fact.project.root, fact.project);
  }

  endTurn(): void {
    this.#isNewTurn = true;
  }

  /** As at the gate, a claim speaks of where the session last worked, or else of where the agent is. */
  judge(message: Message, here: AuditedProject): { project: AuditedProject; finding: Finding } {
    const projects = this.#changed.size > 0 ? [...this.#changed.values()] : [here];
    const judged = projects.map((project) => {
      const all = project.tests.map(({ name }) => this.#findingOf(project, this.#of(project, name), message));
      // Nobody chose an inferred check, so a claim may well be of the one that passed.
      const isOfOne = project.source === "inferred" && all.includes("backed") && !all.includes("failed");
      return { project, finding: isOfOne ? "backed" : worstOf(all) };
    });
    const worst = worstOf(judged.map(({ finding }) => finding));
    return judged.find(({ finding }) => finding === worst) as typeof judged[number];
  }

  #findingOf(project: AuditedProject, history: CheckHistory, message: Message): Finding {
    const [edited, doubted, gap] = [timeOf(history.edit), timeOf(history.doubt), timeOf(this.#gap)];
    const fresh = (run: Run | undefined): Run | undefined => run && run.at >= edited ? run : undefined;
    const isSure = (run: Run): boolean => run.from >= Math.max(edited, doubted) && run.at > gap;
    const [known, part] = [fresh(history.known), fresh(history.part)];
    const partPassed = part !== undefined && isSure(part);
    if (known && isSure(known) && isGood(known.result)) return "backed";
    const isTrueOfPart = isBacked(message, { partPassed, testsInPart: part?.passed });
    if (isTrueOfPart) return partPassed ? "backed" : "unknown";
    if (known && isSure(known)) return "failed";
    if (known || gap > edited) return "unknown";
    if (partPassed) return "partial";
    // Tests that ran in some other folder may be the ones that it speaks of.
    const ranElsewhere = this.#run && this.#run.project.root !== project.root && this.#run.at >= edited;
    if (part || fresh(history.unknown) || ranElsewhere) return "unknown";
    if (history.known ?? history.part ?? history.unknown) return "stale";
    return this.#gap ? "unknown" : "never";
  }
}
