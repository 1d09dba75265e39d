import type { Snapshot } from "../../src/domain/missions/snapshot.ts";
import type { JsonObject } from "../../src/platform/json.ts";
import type { Launch } from "../../src/platform/program.ts";
import { connect, type Session } from "../driver/client.ts";
import { authorisedMission } from "../driver/missions.ts";
import { Site } from "../driver/site.ts";
import { elapsedMs } from "./measure.ts";

export const SEEN = { kind: "observe", fact: "stage", value: "draft", source: "publisher", evidence: "Still a draft." };

export const INTEGRATION_REQUEST = {
  schema_version: "packr.integration.request.v2",
  integration_id: "bench",
  system: { name: "Bench", kind: "runtime" },
  interface: { type: "mcp", tools: [{ name: "look", description: "Look", annotations: { readOnlyHint: true } }] },
};

export async function registeredSite(
  folder: string,
  program: string,
  changes?: JsonObject,
): Promise<{ site: Site; launch: Launch }> {
  const site = new Site(folder, program);
  site.addInput("small", JSON.stringify(INTEGRATION_REQUEST));
  return { site, launch: await site.register(changes) };
}

export interface Workload {
  agent: string;
  record(): Promise<unknown>;
  checkIn(): Promise<unknown>;
  operation(): Promise<unknown>;
}

/** An onboarded agent with a mission of its own. Each call is one that it would really make. */
export async function workloadOn(session: Session, site: Site, mission_id: string): Promise<Workload> {
  const { uuid } = await session.call<{ uuid: string }>("onboard", { name: mission_id });
  await authorisedMission(session, mission_id);
  let revision = 2;
  return {
    agent: uuid,
    async record() {
      const events = [{ id: crypto.randomUUID(), ...SEEN }];
      const { body } = await session.send<Snapshot & { error?: { current_revision?: number } }>("record", {
        mission_id,
        revision,
        events,
      });
      // The journal may have been filled from outside.
      revision = body.revision ?? body.error?.current_revision;
      if (revision === undefined) throw new Error(JSON.stringify(body));
    },
    checkIn: () =>
      session.call("process_agent_update", {
        response_text: "Edited a file and ran the tests.",
        confidence: 0.8,
        recent_tool_results: [{ tool: "bash", is_bad: false, call_digest: crypto.randomUUID(), result_digest: "ok" }],
      }),
    operation: () =>
      session.call("vibepackr.integration_helper.discover", site.envelope(crypto.randomUUID(), { input_id: "small" })),
  };
}

/** Milliseconds from launch to the first answer. Ending the process is not timed. */
export async function startUpMs(launch: Launch, first: (session: Session) => Promise<unknown>): Promise<number> {
  let session: Session | undefined;
  const ms = await elapsedMs(async () => first(session = await connect(launch)));
  await session?.kill();
  return ms;
}
