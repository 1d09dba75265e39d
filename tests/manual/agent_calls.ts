// Plays the tool calls that a page of the manual shows. A call is a comment such as "// writer calls record" and its
// arguments, in a `jsonc` block. A `json` block right after it shows some fields of the last call's answer.
import assert from "node:assert/strict";
import { join } from "node:path";
import { connect } from "../../scripts/driver/client.ts";
import { PROJECT_ROOT } from "../../scripts/project.ts";
import { launch } from "../support/program.ts";
import { assertShown } from "./examples.ts";

const EXCHANGE = /^```jsonc\n(\/\/ \w+ calls .*?)^```\n(?:\n```json\n(.*?)^```$)?/gms;

/** Each agent has a connection of its own, and has onboarded. "<name>" stands for that field of the last answer. */
export async function playCalls(page: string, where: string[]) {
  await using connections = new AsyncDisposableStack();
  const agents = new Map();
  async function agentNamed(name) {
    if (!agents.has(name)) {
      agents.set(name, connections.use(await connect(launch(...where))));
      await agents.get(name).call("onboard", { name });
    }
    return agents.get(name);
  }

  let answer;
  for (const [, calls, shown] of Deno.readTextFileSync(join(PROJECT_ROOT, page)).matchAll(EXCHANGE)) {
    for (const call of calls.split(/^\/\/ /m).slice(1)) {
      const [, name, tool, args] = /^(\w+) calls (\w+)\n(.*)$/s.exec(call);
      const filled = args.replace(/<(\w+)>/g, (_, field) => answer[field]);
      answer = await (await agentNamed(name)).call(tool, JSON.parse(filled));
    }
    if (!shown) continue;
    const expected = JSON.parse(shown);
    const actual = Object.fromEntries(Object.keys(expected).map((field) => [field, answer[field]]));
    assertShown(JSON.stringify(actual, null, 2), JSON.stringify(expected, null, 2));
  }
  assert(answer, `${page} shows no call`);
}
