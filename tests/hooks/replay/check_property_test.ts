// Whatever an agent types, and whoever writes meanwhile, a check that is shown as passed exits 0 on the present files.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { checkedProject } from "../../support/checked_project.ts";
import { commitAll, GIT_ENV } from "../../support/git.ts";
import { lockableStore } from "../../support/locked_store.ts";
import { isWindows, scratch } from "../../support/program.ts";
import { SCALE, SEED } from "../../support/random.ts";
import { linesOf } from "../../support/shell_lines.ts";
import { HOSTS, writeFiles } from "../../support/simulated_host.ts";

const EPISODES = 100 * SCALE;

/** It writes down the files that it ran on, with its result. Given arguments or SKIP, it is another command. */
const VERIFY = `#!/bin/sh
[ -f src/code ] && [ $# = 0 ] && [ -z "$SKIP" ] || exit 0
seen=$(grep -rH '' src | sort | tr '\\n' ' ')
case $seen in *bad*) code=1;; *) code=0;; esac
echo "$code $seen" >> "$WITNESS"
exit $code
`;

const EDITS = [
  ...["good", "bad", "fine"].map((content) => `echo ${content} > src/code`),
  ...["sed -i.bak s/bad/good/ src/code", "echo bad > src/more", "rm -f src/more", "touch src/code"],
  ...["mv src/more hidden", "mv hidden src/more", "cp -p src/code saved", "cp -p saved src/code"],
];

const command = fc.oneof(
  { weight: 8, arbitrary: fc.constantFrom("verify", "verify", "verify 2>&1", "verify > log", "timeout 60 verify") },
  { weight: 5, arbitrary: fc.constantFrom(...EDITS) },
  {
    weight: 3,
    arbitrary: fc.constantFrom(
      ...["verify one", "SKIP=1 verify", "export SKIP=1", "echo verify", "cd src", "cd missing", "tail -1 README.md"],
      ...["true", "false", "exit 0", "set -e", "set -o pipefail", "trap 'exit 0' EXIT", "verify() { true; }"],
    ),
  },
);

const step = fc.oneof(
  { weight: 3, arbitrary: linesOf(command, 2).map((line) => ({ line })) },
  {
    weight: 2,
    arbitrary: fc.array(command, { minLength: 1, maxLength: 3 }).map((all) => ({ line: all.join(" && ") })),
  },
  { weight: 1, arbitrary: fc.constantFrom("good\n", "bad\n", "fine\n").map((edit) => ({ edit })) },
);

function filesNow(root) {
  const lines = readdirSync(join(root, "src")).flatMap((name) =>
    readFileSync(join(root, "src", name), "utf8").split("\n").filter(Boolean).map((line) => `src/${name}:${line} `)
  );
  return lines.sort((a, b) => a < b ? -1 : 1).join("");
}

Deno.test(
  { name: "passed holds only where the check exited 0 on the present content", ignore: isWindows },
  async () => {
    const counts = { passed: 0, likely: 0, failed: 0, unknown: 0, stale: 0, never: 0 };
    const episodes = fc.tuple(fc.constantFrom(...HOSTS), fc.array(step, { minLength: 5, maxLength: 5 }));
    const property = fc.asyncProperty(episodes, async ([host, steps]) => {
      const rules = { checks: { test: { command: "verify", files: ["src/**"] } } };
      await using project = await checkedProject(rules, { "bin/verify": VERIFY, "src/code": "good\n" });
      const session = await project.session(host);
      const witness = join(scratch(), "runs");
      Deno.writeTextFileSync(witness, "");
      session.env = { WITNESS: witness, LC_ALL: "C" };
      // A redirection that fails is put down to its command (docs/reference/shell.md).
      const hasBrokenRedirection = steps.some(({ line }) => line?.includes("< missing"));
      for (const { line, edit } of steps) {
        if (line) await session.shell(line);
        else project.write({ "src/code": edit });
        const state = await project.state();
        counts[state]++;
        const code = { passed: 0, failed: hasBrokenRedirection ? undefined : 1 }[state];
        const runs = Deno.readTextFileSync(witness).split("\n");
        if (code !== undefined) assert(runs.includes(`${code} ${filesNow(project.root)}`), `${state} after ${line}`);
      }
    });
    await fc.assert(property, { seed: SEED, numRuns: EPISODES });
    assert(Object.values(counts).every((count) => count > 0), JSON.stringify(counts));
  },
);

/** Before and after it reads the files, it waits for whoever has asked for that moment. */
const WAITING_VERIFY = `#!/bin/sh
[ -d src ] && [ $# = 0 ] && [ -z "$SKIP" ] || exit 0
pause() {
  rm "$MOMENTS/$1.wanted" 2>/dev/null || return 0
  for _ in $(seq 6000); do [ -e "$MOMENTS/$1.over" ] && return; sleep 0.005; done
}
pause before
if [ -f src/needed ] && ! grep -rq bad src && [ -z "$OUTAGE" ]; then code=0; else code=1; fi
pause after
exit $code
`;

const CHANGES = [
  ...["good", "bad", "fine"].map((content) => `echo ${content} > src/code`),
  ...["echo bad > src/more", "echo fine > src/more", "rm -f src/more", "mkdir -p src/new && echo bad > src/new/code"],
  ...["rm -f src/needed", "git checkout -q . && git clean -fdq src"],
];

const change = fc.constantFrom(...CHANGES);

/** What the second writer does before the check reads the files, and after. */
const interference = fc.oneof(
  { weight: 4, arbitrary: fc.constant({}) },
  { weight: 3, arbitrary: fc.record({ before: change, after: change }, { requiredKeys: [] }) },
  {
    weight: 3,
    arbitrary: fc.constantFrom("git stash -q", "git stash -qu").chain((stash) =>
      fc.constantFrom(
        { before: stash, after: "git stash pop -q" },
        { before: stash, after: "git stash pop -q" },
        { before: stash },
        { after: `${stash} && git stash pop -q` },
      )
    ),
  },
  { weight: 1, arbitrary: fc.constant({ after: "git stash pop -q" }) },
);

const sharedStep = fc.record({
  earlier: fc.option(change, { freq: 2 }),
  line: fc.oneof(
    { weight: 4, arbitrary: fc.constantFrom("verify", "verify 2>&1", "timeout 60 verify") },
    { weight: 3, arbitrary: fc.constantFrom("sh -c : && verify", "verify && sh -c :", "./bin/lint && verify") },
    { weight: 2, arbitrary: linesOf(command, 2) },
  ),
  interference,
  /** A host's name for another session, whose hooks see what it does. */
  writer: fc.constantFrom("person", "person", "person", ...HOSTS),
  lock: fc.constantFrom(...Array(10).fill("none"), "throughout", "at the end"),
  /** Afterwards the check fails once, for a reason outside its files. */
  hasOutage: fc.constantFrom(false, false, false, true),
});

/** Runs the line, and has `act` do each thing at its moment, or last of all if the check did not come to that. */
async function runWithInterference(session, line, interference, act, last) {
  const moments = session.env.MOMENTS = scratch();
  const wanted = ["before", "after"].filter((moment) => interference[moment]);
  writeFiles(moments, Object.fromEntries(wanted.map((moment) => [`${moment}.wanted`, ""])));
  let [hasEnded, acting, metTheCheck] = [false, undefined, 0];
  async function interfere() {
    for (const moment of wanted) {
      while (!hasEnded && existsSync(join(moments, `${moment}.wanted`))) {
        await new Promise((resolve) => setTimeout(resolve, 2));
      }
      if (!hasEnded) metTheCheck++;
      await act(interference[moment]);
      writeFiles(moments, { [`${moment}.over`]: "" });
    }
  }
  await session.shell(line, {
    first: () => void (acting = interfere()),
    async last() {
      hasEnded = true;
      await acting;
      last();
    },
  });
  rmSync(moments, { recursive: true });
  return metTheCheck;
}

Deno.test(
  { name: "passed holds only where the check exits 0, with a second writer and a locked store", ignore: isWindows },
  async () => {
    const counts = { passed: 0, passedAfterLock: 0, notPassed: 0, metTheCheck: 0, outagesUnderLock: 0 };
    const episodes = fc.tuple(fc.constantFrom(...HOSTS), fc.array(sharedStep, { minLength: 5, maxLength: 5 }));
    const property = fc.asyncProperty(episodes, async ([host, steps]) => {
      const rules = { checks: { test: { command: "verify", files: ["src/**"] } } };
      const files = { "bin/verify": WAITING_VERIFY, "bin/lint": "#!/bin/sh\n", "src/code": "good\n", "src/needed": "" };
      await using project = await checkedProject(rules, files);
      commitAll(project.root);
      using store = lockableStore(project);
      const env = { ...GIT_ENV, PATH: `${join(project.root, "bin")}:${Deno.env.get("PATH")}`, MOMENTS: scratch() };
      const asPerson = (line) => spawnSync("bash", ["-c", line], { cwd: project.root, env }).status;
      const session = await project.session(host, store.deliver);
      const others = {};

      for (const { earlier, line, interference, writer, lock, hasOutage } of steps) {
        if (earlier) asPerson(earlier);
        if (writer !== "person") {
          others[writer] ??= Object.assign(await project.session(writer, store.deliver), { env });
        }
        const act = writer === "person" ? asPerson : (line) => others[writer].shell(line);
        const assertSound = async (when) => {
          const isPassed = await project.state() === "passed";
          if (isPassed) assert.equal(asPerson("verify"), 0, `passed ${when} ${line}`);
          return isPassed;
        };
        const last = () => lock === "at the end" && store.lock();

        if (lock === "throughout") store.lock();
        counts.metTheCheck += await runWithInterference(session, line, interference, act, last);
        if (lock !== "none") {
          await assertSound("under the lock, after");
          store.unlock();
          await session.shell("ls");
        }
        const isPassed = await assertSound("after");
        counts[isPassed ? "passed" : "notPassed"]++;
        if (isPassed && lock !== "none") counts.passedAfterLock++;
        if (!isPassed || !hasOutage) continue;

        session.env.OUTAGE = "1";
        await session.shell("verify", { last: store.lock });
        delete session.env.OUTAGE;
        assert.notEqual(await project.state(), "passed", "a pass stands after a failure, under the lock");
        store.unlock();
        assert.notEqual(await project.state(), "passed", "a pass stands after a failure");
        counts.outagesUnderLock++;
      }
    });
    await fc.assert(property, { seed: SEED, numRuns: EPISODES, endOnFailure: true });
    console.log(JSON.stringify(counts));
    assert(Object.values(counts).every((count) => count > 0), JSON.stringify(counts));
  },
);
