// One seeded record with a server on it, and the times that were taken there.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client";
import { loadSetup } from "../../../src/config/setup.ts";
import type { JsonObject } from "../../../src/platform/json.ts";
import { type Launch, launchOf } from "../../../src/platform/program.ts";
import type { Store } from "../../../src/store/store.ts";
import { proofOfKnownSession } from "../../../src/workflows/agents/host_sessions.ts";
import { openWorkspace } from "../../../src/workspace/workspace.ts";
import { connect, type Session } from "../../driver/client.ts";
import { runToEnd } from "../../driver/command.ts";
import { Site, writePrivate } from "../../driver/site.ts";
import { INTEGRATION_REQUEST } from "../workload.ts";
import { VETERAN } from "./seed.ts";

const RULES = { checks: { test: { command: "npm test" } }, once: { deploy: { command: "./deploy.sh" } } };

export interface Timing {
  samplesMs: number[];
  /** Of the latest answer. A page that is full on one record and not on the other does not cost the same. */
  answerBytes: number;
}

/** Stands in for a host that has a model, so that `call_model` is answered at once. */
function samplingClient(): Client {
  const client = new Client({ name: "bench", version: "1" }, { capabilities: { sampling: {} } });
  client.fallbackRequestHandler = () =>
    Promise.resolve({ role: "assistant", model: "none", content: { type: "text", text: "Yes." } });
  return client;
}

async function runOrThrow(launch: Launch, input?: string, cwd?: string): Promise<string> {
  const { code, stdout, stderr } = await runToEnd(launch, input, cwd);
  if (code !== 0) throw new Error(`${launch.args.join(" ")} exited with ${code}: ${stderr}${stdout}`);
  return stdout;
}

export class Subject {
  readonly timings: Map<string, Timing> = new Map();

  private constructor(
    readonly site: Site,
    readonly launch: Launch,
    readonly session: Session,
    /** For preparing, untimed, what a measured call needs. */
    readonly store: Store,
    /** A folder with checks and a once rule. */
    readonly project: string,
    /** Makes a call that of the agent with the long history. */
    readonly veteran: JsonObject,
    readonly stopControlPlane: () => void,
  ) {}

  static async open(folder: string, program: string): Promise<Subject> {
    const site = new Site(folder, program);
    const project = join(folder, "project");
    writePrivate(join(project, "packr.jsonc"), JSON.stringify(RULES));
    const source = join(folder, "source");
    writePrivate(join(source, "package.json"), JSON.stringify({ name: "shop" }));
    const snapshot = join(folder, "snapshot.json");
    await runOrThrow(launchOf(program, ["gape", "snapshot", source, "--out", snapshot]));
    site.addInput("snapshot", Deno.readFileSync(snapshot), "GAPE_SNAPSHOT_R1");
    site.addInput("small", JSON.stringify(INTEGRATION_REQUEST));

    const socket = join(folder, "plane.sock");
    const launch = await site.register({ control_plane_socket: socket, approved_gape_repositories: [source] });
    const { command, args } = launchOf(program, ["control-plane", "--workspace", site.workspace, "--socket", socket]);
    const controlPlane = spawn(command, args, { stdio: ["ignore", "ignore", "pipe"] });
    await once(controlPlane.stderr, "data");

    const { store } = openWorkspace(await loadSetup({ workspace: site.workspace, settings: undefined }));
    const veteran = { client_session_id: await proofOfKnownSession(store, VETERAN) };
    const session = await connect(launch, samplingClient());
    return new Subject(site, launch, session, store, project, veteran, () => controlPlane.kill());
  }

  async timed<Answer>(name: string, work: () => Promise<Answer>): Promise<Answer> {
    const start = performance.now();
    const answer = await work();
    const samplesMs = [...this.timings.get(name)?.samplesMs ?? [], performance.now() - start];
    this.timings.set(name, { samplesMs, answerBytes: JSON.stringify(answer ?? "").length });
    return answer;
  }

  /** A refusal throws, so that none is timed in place of the work. */
  call<Body = JsonObject>(tool: string, args: JsonObject = {}, variant?: string): Promise<Body> {
    const name = [tool, args.action].filter(Boolean).join(" ");
    return this.timed(`Tool ${name}${variant ? `, ${variant}` : ""}`, () => this.session.call<Body>(tool, args));
  }

  command(name: string, ...args: string[]): Promise<string> {
    const launch = launchOf(this.site.program, [...name.split(" "), ...args, "--workspace", this.site.workspace]);
    return this.timed(`Command ${name}`, () => runOrThrow(launch, "", this.project));
  }

  hook(hook_event_name: string, fields: JsonObject, variant?: string): Promise<string> {
    const event = JSON.stringify({ session_id: VETERAN.session, cwd: this.project, hook_event_name, ...fields });
    const launch = launchOf(this.site.program, ["hook", "--host", VETERAN.host, "--workspace", this.site.workspace]);
    return this.timed(`Hook ${hook_event_name}${variant ? `, ${variant}` : ""}`, () => runOrThrow(launch, event));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.stopControlPlane();
    await this.session.client.close();
    await this.store.close();
  }
}
