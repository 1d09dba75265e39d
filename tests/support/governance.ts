import assert from "node:assert/strict";
import { join } from "node:path";
import { writePrivate } from "../../scripts/driver/site.ts";
import { scratch } from "./program.ts";

export const LOOP = Array(6).fill({ tool: "bash", is_bad: true, call_digest: "same", result_digest: "same" });
export const THESIS = { root_cause: "I guessed", proposed_conditions: ["Run the tests first"] };

export const settingsFile = (settings) => writePrivate(join(scratch(), "settings.json"), JSON.stringify(settings));

/** An agent that sends its proof with every call. It can stand wherever a session does. */
export async function agentOn(session, name, more = {}) {
  const onboarded = await session.call("onboard", { name, model_type: "test", ...more });
  const proven = (tool, args) =>
    ["template", "create", "snapshot", "missions"].includes(tool)
      ? args
      : { client_session_id: onboarded.client_session_id, ...args };
  const self = {
    ...onboarded,
    call: (tool, args) => session.call(tool, proven(tool, args)),
    send: (tool, args) => session.send(tool, proven(tool, args)),
    checkIn: (more = {}) => self.call("process_agent_update", { response_text: "Worked", confidence: 0.95, ...more }),
    standing: async () => (await self.call("get_governance_metrics")).verdict,
    async loop(expected = "pause") {
      const result = await self.checkIn({ recent_tool_results: LOOP });
      assert.equal(result.verdict, expected);
      return result;
    },
    async review() {
      const { session_id } = await self.call("request_dialectic_review", { reason: "I disagree" });
      await self.call("submit_thesis", { session_id, ...THESIS });
      return session_id;
    },
  };
  return self;
}
