import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { launchChromium } from "../../scripts/driver/chromium.ts";
import { runToEnd } from "../../scripts/driver/command.ts";
import { authorised, begin, createMission, record } from "../support/missions.ts";
import { cliJson, openWorkspace, scratch } from "../support/program.ts";
import { reportOf, teamWorkspace } from "../support/report.ts";
import { tasksOn } from "../support/tasks.ts";
import { readerOf } from "./reader.ts";

const NAMES = [
  `it's "$(touch x)" \`touch x\`; touch x`,
  "‘a’ “b” ‚c‛ $env:HOME",
  "-a.b",
  "-a:b",
  "--%",
  "–dash",
  "~",
  "~/a",
  "*",
  "@a",
  "=a",
  "a,b",
  "0x10",
  "1e3",
  "1kb",
  "a b\\",
  `\\"`,
  "!! #a {b,c} 日本",
];

const SHELLS = [
  { shell: "posix", command: "bash", args: [] },
  { shell: "posix", command: "zsh", args: ["-f"] },
  { shell: "powershell", command: "pwsh", args: ["-NoProfile", "-NonInteractive", "-File"] },
];

for (const { shell, command, args } of SHELLS) {
  const ignore = spawnSync(command, ["--version"]).status !== 0;
  Deno.test(
    { name: `copied commands do what they say in ${command}, whatever the names and reasons`, ignore },
    async () => {
      const workspace = join(scratch(), `the team's "$HOME" ‘[work]’`);
      const { where } = await teamWorkspace(["--workspace", workspace]);
      await using session = await openWorkspace(workspace);
      const tasks = tasksOn(session);
      for (const mission_id of NAMES) {
        await tasks.start({ mission_id, title: "Named oddly", reviewer: "person" });
        await tasks.finish({ summary: "Done" });
      }
      await createMission(session, `open ${NAMES[0]}`);
      await record(session, `open ${NAMES[0]}`, ...authorised(), begin("never ended"));

      await using browser = await launchChromium();
      await using reader = await readerOf(browser, (await reportOf(...where)).path);
      await reader.follow("Needs you", "header");
      await reader.page.getByLabel("Commands for").selectOption(shell);
      const lines = [];
      async function copy(button, reason) {
        if (reason) await button.locator("..").getByLabel("Your reason").fill(reason);
        await button.click();
        await button.locator("..").getByText("Copied.").waitFor();
        lines.push(await reader.clipboard());
      }
      const oddlyNamed = reader.page.locator(".needs > li", { hasText: "Named oddly" });
      for (const [place, reason] of NAMES.entries()) {
        await copy(oddlyNamed.nth(place).getByRole("button", { name: "Send it back" }), reason);
      }
      const name = /Accept it|End the step|Cancel it/;
      const others = reader.page.locator(".needs > li", { hasNotText: "Named oddly" });
      for (const button of await others.getByRole("button", { name }).all()) await copy(button);
      for (const button of await reader.page.getByRole("button", { name: /Resume it|did not happen/ }).all()) {
        await copy(button, NAMES[0]);
      }
      assert.equal(lines.length, NAMES.length + 5);

      const folder = scratch();
      Deno.writeTextFileSync(join(folder, "pasted.ps1"), lines.join("\n"));
      const { stderr } = await runToEnd({ command, args: [...args, "pasted.ps1"] }, "", folder);
      assert.equal(stderr, "");
      const left = (await cliJson("status", ...where)).attention.map(({ kind, id }) => `${kind} ${id}`);
      // One task waited for the one that was cancelled.
      assert.deepEqual(left.sort(), [...NAMES.map((id) => `needs_work ${id}`), "stranded_task announce"].sort());
      const { work, agents, operations } = (await reportOf(...where)).record.sections;
      const textsOf = ({ items }, deed) =>
        items.flatMap(({ story }) => story.filter(({ who, did }) => who === "a person" && deed.test(did)))
          .map(({ text }) => text).sort();
      assert.deepEqual(textsOf(work, /needs work/), NAMES.toSorted());
      assert.deepEqual([...textsOf(agents, /resumed/), ...textsOf(operations, /found/)], [NAMES[0], NAMES[0]]);
      assert.deepEqual([...Deno.readDirSync(folder)].map((entry) => entry.name), ["pasted.ps1"]);
    },
  );
}
