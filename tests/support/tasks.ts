import { refusal } from "./program.ts";

/** The task tool on one session: `tasks.start({ title })`, or `tasks.refused(CODE, "start", {...})`. */
export function tasksOn(session, proof = {}) {
  const actions = ["add", "start", "note", "finish", "release", "review", "list"].map((action) => [
    action,
    (args = {}) => session.call("task", { action, ...proof, ...args }),
  ]);
  return {
    ...Object.fromEntries(actions),
    refused: (code, action, args = {}) => refusal(session, "task", { action, ...proof, ...args }, code),
  };
}
