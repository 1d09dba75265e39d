// Every moment of a hook and every everyday command. Each is a process of its own.
import { randomUUID } from "node:crypto";
import { createAgent } from "../../../src/workflows/agents/create_agent.ts";
import { TEMPLATE } from "../../driver/missions.ts";
import { connect } from "../../driver/client.ts";
import { LONG_MISSION } from "./seed.ts";
import type { Subject } from "./subject.ts";
import { pauseAgent } from "./tool_rounds.ts";

function shellCall(command: string) {
  return { tool_name: "Bash", tool_input: { command }, tool_use_id: randomUUID() };
}

export async function hookRound(on: Subject): Promise<void> {
  const fresh = { session_id: randomUUID() };
  await on.hook("SessionStart", { ...fresh, source: "startup" });
  await on.hook("SessionEnd", fresh);
  await on.hook("UserPromptSubmit", { prompt: "Mend the checkout." });
  const check = shellCall("npm test");
  await on.hook("PreToolUse", check, "a check");
  // The same output in every round would be a loop, and pause the agent.
  const tool_response = { stdout: `ok ${randomUUID()}`, stderr: "" };
  await on.hook("PostToolUse", { ...check, tool_response }, "a check");
  await on.hook("Stop", { last_assistant_message: "All tests pass." });

  // Its arguments make it a new operation, which stays uncertain until the person settles it.
  await on.hook("PreToolUse", shellCall(`./deploy.sh ${randomUUID()}`), "a once rule");
  const listed = await on.command("operations list", "--uncertain");
  const ref = listed.split("\n").find((line) => line.includes("deploy"))?.split(" ")[0];
  if (!ref) throw new Error("The once rule reserved no operation");
  await on.command("operations show", ref);
  await on.command("operations resolve", ref, "--outcome", "happened", "--note", "A person looked");
  await on.command("operations allow", ref);
}

export async function commandRound(on: Subject): Promise<void> {
  const server = await on.timed("Command serve", async () => {
    const session = await connect(on.launch);
    await session.call("snapshot", { mission_id: LONG_MISSION });
    return { kill: session.kill };
  });
  await server.kill();
  await on.command("call", "snapshot", JSON.stringify({ mission_id: LONG_MISSION }));
  await on.command("status");
  await on.command("check record", "test", "--exit-code", "0");
  await on.command("check status");
  await on.command("check receipt");

  const mission_id = randomUUID();
  const task = (action: string, args = {}) => on.session.call("task", { action, mission_id, ...on.veteran, ...args });
  await on.command("mission list");
  await on.command("mission add", "Mend the cart", "--id", mission_id);
  await on.command("mission amend", mission_id, "--details", "And its total");
  await task("start");
  await on.command("mission release", mission_id);
  await task("start");
  await task("finish", { summary: "It is mended." });
  await on.command("mission accept", mission_id);
  await on.command("mission reject", mission_id, "--note", "It broke again");
  await on.command("mission cancel", mission_id);
  await on.command("mission show", mission_id);

  const staged = randomUUID();
  await on.session.call("create", { mission_id: staged, mission: await on.session.call("template", TEMPLATE) });
  await on.command("mission request", staged, "published");

  const word = `w${randomUUID().slice(-12)}`;
  await on.command("note add", `The cart needs ${word}`);
  await on.command("note list");
  await on.command("note search", word);
  const found = await on.session.call<{ discoveries: { discovery_id: string }[] }>("search_knowledge_graph", {
    query: word,
  });
  const note = found.discoveries[0]?.discovery_id as string;
  await on.command("note show", note);
  await on.command("note resolve", note);

  const name = randomUUID();
  const { id } = await on.store.write((tx) => createAgent(tx, { name, model_type: "none" }, undefined, undefined));
  await pauseAgent(on, id);
  await on.command("agent list");
  await on.command("agent show", name);
  await on.command("operator grant", name);
  await on.command("agent pause", name);
  await on.command("agent resume", name);
}
