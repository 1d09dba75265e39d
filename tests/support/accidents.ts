import assert from "node:assert/strict";
import { connect } from "../../scripts/driver/client.ts";
import { runToEnd } from "../../scripts/driver/command.ts";
import { peer, reply } from "./peer.ts";
import { launch, newSite } from "./program.ts";

export const WORK = "vibepackr.headless.work_show";

/** A registered workspace whose operations reach a real peer, which counts them. Disposal checks that none ran twice. */
export async function countedSite(settings = undefined) {
  const plane = await peer((socket) => reply(socket, { answer: 42 }));
  const site = newSite();
  const descriptor = await site.register({ control_plane_socket: plane.path, settings });
  const runs = () => plane.requests.map(({ params }) => params.work_reference);
  return {
    plane,
    runs,
    folder: site.workspace,
    where: ["--registration", descriptor.registration],
    serve: () => connect(descriptor),
    operation: (ref) => site.envelope(ref, { work_reference: ref }),
    async [Symbol.asyncDispose]() {
      await plane[Symbol.asyncDispose]();
      assert.deepEqual(runs(), [...new Set(runs())]);
    },
  };
}

export function startSession(...where) {
  const event = JSON.stringify({ session_id: "s", hook_event_name: "SessionStart" });
  return runToEnd(launch("hook", "--host", "codex", ...where), event);
}
