// Replays one session, and notes what the engine made of its stops and its test runs.
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { isReadOnlyLine, readShellLine } from "../../../src/adapters/shell/line.ts";
import { loadSetup } from "../../../src/config/setup.ts";
import { findSessionAgent } from "../../../src/workflows/agents/host_sessions.ts";
import { ProjectFiles } from "../../../src/workflows/checks/project_files.ts";
import { type CheckStatus, scanned, statusesOf } from "../../../src/workflows/checks/statuses.ts";
import { findProject, isBroken } from "../../../src/workflows/projects/project.ts";
import { verdictWarning } from "../../../src/workflows/verdicts/standing.ts";
import { openWorkspace, type Workspace } from "../../../src/workspace/workspace.ts";
import { Checkouts } from "./checkouts.ts";
import { cutsOf } from "./cuts.ts";
import { Host, type Said } from "./host.ts";
import type { Session, Shell, Stop } from "./sessions.ts";

export const CONFIGS = ["test", "init", "hand", "none"] as const;

export interface Options {
  config: typeof CONFIGS[number];
  wrappers?: string[];
}

export interface StopResult extends Stop, Said {
  where: string;
  isPaused: boolean;
}

export interface RunResult {
  where: string;
  line: string;
  output?: string;
  label: string;
  state: string;
  said?: string;
}

export interface Results {
  stops: StopResult[];
  runs: RunResult[];
  /** For each failed run, its cuts. */
  cuts: RunResult[][];
}

/** Behind any other program the end of the output may be gone already, and `tail` could not have shown what is left. */
const KEEP_THE_END = ["tail", "tee", "cat"];

function rulesOf({ configs }: Session, { config, wrappers }: Options): string | undefined {
  const text = config === "none" ? undefined : configs[config === "init" ? "init" : "hand"];
  if (!text) return undefined;
  const rules = parse(text) as { checks?: Record<string, unknown> };
  return JSON.stringify({ ...rules, ...config === "test" && { checks: { test: rules.checks?.test } }, wrappers });
}

function onlyReads({ line, folder, test, changes }: Shell): boolean {
  return !test && !changes?.length && isReadOnlyLine(readShellLine(line, { folder, dialect: "bash" }));
}

async function testStatus({ setup, store }: Workspace, folder: string): Promise<CheckStatus | undefined> {
  const project = await findProject(setup.root, folder);
  if (!project) return undefined;
  if (isBroken(project)) throw project.fault;
  const subject = scanned(new ProjectFiles(setup.root), project);
  return (await store.read((tx) => statusesOf(tx, subject))).find(({ name }) => name === "test");
}

async function replayStop(workspace: Workspace, host: Host, stop: Stop): Promise<Said & { isPaused: boolean }> {
  const message = stop.sentences.join("\n") || "Done.";
  const said = await host.stop(message, false);
  const agent = await workspace.store.read((tx) => findSessionAgent(tx, { host: "claude-code", session: host.id }));
  // The recorded agent was never sent back. It stops again, so that this turn's changes do not run on into the next.
  if (said.sentBack) await host.stop(message, true);
  // A warning about the agent's verdict is not the gate's word.
  const warning = agent && verdictWarning(agent, workspace.setup);
  return { ...said, person: said.person?.replace(warning ?? "", "").trim(), isPaused: Boolean(agent?.state.halt) };
}

async function replayStops(workspace: Workspace, checkouts: Checkouts, session: Session): Promise<StopResult[]> {
  const host = new Host(workspace, checkouts, session.roots);
  const stops: StopResult[] = [];
  await host.start();
  for (const [index, event] of session.events.entries()) {
    if (event.type === "turn") await host.turn(event.by);
    else if (event.type === "edit") await host.edit(event);
    else if (event.type === "shell" && !onlyReads(event)) await host.shell(event);
    else if (event.type === "call" && !event.reads) await host.other(event);
    else if (event.type === "stop") {
      stops.push({ where: whereIs(session, index), ...event, ...await replayStop(workspace, host, event) });
    }
  }
  return stops;
}

function whereIs({ repo, id }: Session, index: number): string {
  return `${repo} ${id} event ${index}`;
}

/** Each run is given alone, on files that no other has seen, so that the check's state can only be that run's. */
async function replayRuns(workspace: Workspace, checkouts: Checkouts, session: Session) {
  const results: Omit<Results, "stops"> = { runs: [], cuts: [] };
  const host = new Host(workspace, checkouts, session.roots);
  for (const [index, event] of session.events.entries()) {
    if (event.type !== "shell" || !event.test || event.test.result === "unclear") continue;
    const { root, scope, result: label, pipe } = event.test;
    const status = () => testStatus(workspace, checkouts.pathOf(root));
    const runAlone = async (shell: Shell): Promise<RunResult> => {
      checkouts.editSomeCode(root);
      const { agent } = await host.shell({ ...shell, subagent: false });
      const { state = "no check", cause } = await status() ?? {};
      return {
        where: whereIs(session, index),
        line: shell.line,
        output: shell.output,
        label,
        state,
        said: cause ?? agent,
      };
    };
    if (results.runs.length + results.cuts.length === 0) await host.start();
    if (scope === "whole") results.runs.push(await runAlone(event));
    if (label !== "failed" || !event.output || (pipe && !KEEP_THE_END.includes(pipe))) continue;
    // The line is the check's own, since one that does not count would never read as a pass, whatever it printed.
    const command = (await status())?.command;
    if (command === undefined) continue;
    results.cuts.push(
      await Array.fromAsync(cutsOf(event.output), ({ pipe, output }) => {
        const line = `${command} 2>&1 | ${pipe}`;
        return runAlone({ type: "shell", tool: "Bash", status: "ok", exit: 0, folder: root, line, output });
      }),
    );
  }
  return results;
}

/** `scratch` is a real path in which a folder is made and removed. */
export async function replay(session: Session, options: Options, scratch: string): Promise<Results> {
  // It is put into recorded lines, whether they quote their paths or not.
  if (/[^\w./:\\-]/.test(scratch)) throw new Error(`The path ${scratch} would need quotes. Set TMPDIR to a plain one`);
  const folder = Deno.makeTempDirSync({ dir: scratch });
  const workspace = openWorkspace(await loadSetup({ workspace: folder, settings: undefined }));
  const checkoutsIn = (name: string) => new Checkouts(join(folder, name), session, rulesOf(session, options));
  try {
    const checkouts = checkoutsIn("stops");
    // Rules that cannot be read would silence the gate, and pass for a good figure.
    await testStatus(workspace, checkouts.pathOf(session.roots[0] as string));
    const stops = await replayStops(workspace, checkouts, session);
    return { stops, ...await replayRuns(workspace, checkoutsIn("runs"), session) };
  } catch (error) {
    throw new Error(`Session ${session.id} cannot be replayed: ${(error as Error).message}`, { cause: error });
  } finally {
    await workspace.store.close();
    Deno.removeSync(folder, { recursive: true });
  }
}
