// Asks the once rules about many lines, without running any.
import assert from "node:assert/strict";
import { allowOperation, resolveOperation } from "../../src/domain/operations/administration.ts";
import { guardedProject } from "./guarded_project.ts";

export const allow = ({ workspace }, ref) => workspace.store.write((tx) => allowOperation(tx, ref, undefined));
export const resolve = ({ workspace }, ref, outcome) =>
  workspace.store.write((tx) => resolveOperation(tx, ref, { outcome, note: "I looked" }));

/** Has the host report that the line ended so, unless it is denied. Returns the denial. */
export async function pretend(session, line, exitCode = 0) {
  const call = session.shellCall(line);
  const { denial } = await session.before(call);
  if (!denial) await session.exited(call, exitCode);
  return denial;
}

/** `denied`, `reserved`, `free`, or another denial's code. What is reserved is then refused, so it leaves no trace. */
export async function answerTo(project, session, line) {
  const [call, before] = [session.shellCall(line), (await project.operations()).length];
  const { denial } = await session.before(call);
  if (denial) return denial.startsWith("OPERATION_ALREADY_RAN") ? "denied" : denial.split(":")[0];
  await session.refused(call);
  return (await project.operations()).length > before ? "reserved" : "free";
}

/** After the line `first` has succeeded, each other line gets the answer that it is listed under. */
export async function assertAnswers(once, files, first, expected) {
  await using project = await guardedProject(once, files);
  const session = await project.session("claude-code");
  assert.equal(await pretend(session, first), undefined);
  const wrong = [];
  for (const [answer, lines] of Object.entries(expected)) {
    for (const line of lines) {
      const found = await answerTo(project, session, line.replaceAll("ROOT", `'${project.root}'`));
      if (found !== answer) wrong.push(`${found}, not ${answer}: ${line}`);
    }
  }
  assert.deepEqual(wrong, []);
}
