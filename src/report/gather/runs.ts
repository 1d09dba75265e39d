// Every run of every check, with the ways in which work and the stop gate find one to link to.
import { checkStreams, type Run } from "../../domain/checks/runs.ts";
import { eachStream, readEvents } from "../../store/streams.ts";
import type { Link } from "../model.ts";
import { isInProject } from "./selection.ts";
import type { Gathering } from "./source.ts";

export interface ListedRun extends Run {
  /** The check's. */
  key: string;
  files: string;
  /** The IDs of the work in the file that links to it. */
  work?: Set<string>;
}

export class Runs {
  /** Oldest first, by the check's key. */
  readonly byCheck: Map<string, ListedRun[]>;
  readonly #byAgent: Map<string, ListedRun[]>;
  readonly #byId: Map<string, ListedRun[]>;

  constructor(all: ListedRun[]) {
    all.sort((a, b) => a.at - b.at);
    this.byCheck = Map.groupBy(all, ({ key }) => key);
    this.#byAgent = Map.groupBy(all, ({ by }) => by);
    this.#byId = Map.groupBy(all, ({ id }) => id);
  }

  madeBy(agent: string): ListedRun[] {
    return this.#byAgent.get(agent) ?? [];
  }

  /** One line may run checks of the same name in several projects, which their files then tell apart. */
  find(name: string, id: string | undefined, digest?: string): ListedRun | undefined {
    const found = this.#byId.get(id ?? "")?.filter((run) =>
      run.check === name && (digest?.startsWith(run.files) ?? true)
    );
    return found?.length === 1 ? found[0] : undefined;
  }

  /** The check that went by this name at that time. A check that is declared anew is another one. */
  checkNamed(name: string, project: string | undefined, at: number): Link | undefined {
    const named = [...this.byCheck.values()].filter(([first]) =>
      first?.check === name && isInProject({ project }, first.project)
    );
    const exact = named.filter(([first]) => first?.project === project);
    const among = exact.length > 0 ? exact : named;
    if (new Set(among.map(([first]) => first?.project)).size !== 1) return undefined;
    const before = among.flatMap((runs) => runs.findLast((run) => run.at <= at) ?? []).sort((a, b) => a.at - b.at);
    const run = before.at(-1) ?? among[0]?.[0];
    return run && { kind: "checks", id: run.key, name };
  }
}

/** A link from some work to a run. The run then links back, so work is described before checks are. */
export function cite(run: ListedRun, work: string): Link {
  (run.work ??= new Set()).add(work);
  return { kind: "checks", id: run.key, name: run.check, entry: run.id };
}

/** A check has a stream for each content of its files. */
export async function readRuns({ tx }: Gathering): Promise<Runs> {
  const all: ListedRun[] = [];
  for await (const { id, length, state } of eachStream(tx, checkStreams)) {
    const [key = "", ofParts, files = ""] = id.split(/(\.part)?:/);
    const stored = length === 1 ? [{ event: state.latest }] : await readEvents(tx, checkStreams, id, 0, length);
    // A part that failed is in both streams.
    for (const { event } of stored) if (!ofParts || event.result !== "failed") all.push({ ...event, key, files });
  }
  return new Runs(all);
}
