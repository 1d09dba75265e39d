// Once rules through the real program, on either engine.
import assert from "node:assert/strict";
import { guardedProject, refIn } from "../support/guarded_project.ts";
import { cli, cliJson, paste } from "../support/program.ts";
import { HOSTS, SimulatedSession, throughProgram } from "../support/simulated_host.ts";

/** `test` declares a test, and `newWorkspace` gives the options that name an empty workspace on the engine. */
export function onceSuite(test, newWorkspace) {
  test("of eight hooks at once, exactly one is allowed", async () => {
    const where = newWorkspace();
    await using project = await guardedProject();
    const sessions = Array.from(
      { length: 8 },
      (_, index) => new SimulatedSession(HOSTS[index % 3], project.root, throughProgram(where)),
    );
    await sessions[0].start();
    // Their arguments differ, so only the lock on the rule can keep them apart.
    for (const lineOf of [() => "./deploy.sh prod", (index) => `./migrate.sh ${index}`]) {
      const answers = await Promise.all(
        sessions.map((session, index) => session.before(session.shellCall(lineOf(index)))),
      );
      assert.equal(answers.filter(({ denial }) => !denial).length, 1);
    }
  });

  test("a person settles a guarded call with the commands that its denials give, and no argument is stored", async () => {
    const where = newWorkspace();
    await using project = await guardedProject();
    const session = new SimulatedSession("claude-code", project.root, throughProgram(where));
    const line = "TOKEN=SECRET-ONE ./deploy.sh --password SECRET-TWO";
    await session.before(session.shellCall(line));
    for (const round of ["resolve", "allow"]) {
      const { denial } = await session.shell(line);
      const { attention } = await cliJson("status", ...where);
      assert.deepEqual(attention.map(({ id }) => id), round === "resolve" ? [refIn(denial)] : []);
      const command = denial.split("\n").at(-2);
      assert.match((await session.shell(command)).denial, /^OPERATOR_APPROVAL_REQUIRED/);
      assert.match(await paste(command), /may run once more/);
      assert.equal((await session.shell(line)).exitCode, 0);
    }
    assert((await session.shell(line)).denial);
    assert.equal(project.runs().length, 2);
    const { operations } = await cliJson("operations", "list", ...where);
    assert.deepEqual(operations.map(({ tool, state, outcome }) => [tool, state, outcome]), [
      ["./deploy.sh", "OPERATION_RESOLVED_BY_ADMINISTRATOR", undefined],
      ["./deploy.sh", "ALLOWED_ONCE_MORE", "succeeded"],
      ["./deploy.sh", "RECORDED", "succeeded"],
    ]);
    assert.doesNotMatch((await cli("journal", "export", ...where)).stdout, /SECRET/);
    await cliJson("journal", "verify", ...where);
  });
}
