import assert from "node:assert/strict";
import { launchChromium } from "../../scripts/driver/chromium.ts";
import { Postgres } from "../../scripts/driver/postgres.ts";
import { agentOn } from "../support/governance.ts";
import { cliJson, openWorkspace, scratch } from "../support/program.ts";
import { reportOf, teamWorkspace } from "../support/report.ts";
import { readerOf } from "./reader.ts";

for (const engine of ["SQLite", "PostgreSQL"]) {
  Deno.test(`a lead reads the report of a team on ${engine}`, async (test) => {
    await using postgres = engine === "PostgreSQL" ? await (await Postgres.create()).start() : undefined;
    const settings = postgres ? ["--settings", postgres.settings("team")] : [];
    const { where } = await teamWorkspace(["--workspace", scratch(), ...settings]);
    await using browser = await launchChromium();
    const { path, record } = await reportOf(...where);
    await using reader = await readerOf(browser, path);
    const { page, follow, text, titles } = reader;

    await test.step("what needs me is what status says", async () => {
      const { attention } = await cliJson("status", ...where);
      const kinds = ["paused_agent", "open_review", "uncertain_operation", "awaiting_person", "needs_work"];
      assert.deepEqual(attention.map(({ kind }) => kind), kinds);
      const shown = await page.locator(".needs > li > p:nth-child(2)").allInnerTexts();
      const [paused] = shown.splice(2, 1);
      assert.match(paused, /"writer" is paused/);
      assert.deepEqual(shown, [2, 3, 1, 4].map((place) => attention[place].summary));
    });

    await test.step("what was done, and on whose word", async () => {
      for (const word of ["Verified by a person", "Verified by another agent", "On the worker's word alone"]) {
        assert.equal(await page.getByRole("link", { name: `1 ${word}` }).count(), 1, word);
      }
      await follow("Verified by the project's checks");
      assert.deepEqual(await titles(), ["Fix the login redirect"]);
    });

    await test.step("a task leads to its check, that to its agent, and that to its deploy", async () => {
      await follow("Fix the login redirect");
      assert.match(await text(".story"), /builder.*started it.*The cause is in.*finished it.*checks accepted it/s);
      await follow("test", ".story");
      assert.match(await text(".story"), /builder.*that passed.*builder.*that failed/s);
      await follow("builder");
      assert.match(await text(), /Bash: 1 failed.*no trend to draw/s);
      assert.equal(await page.locator("svg").count(), 0);
      await follow("./deploy.sh");
      assert.match(await text(), /uncertain.*Once rule\s+deploy.*Say that it did not happen/s);
    });

    await test.step("an agent's page has its words and charts, and its review the cause and conditions", async () => {
      await follow("Agents", "header");
      await follow("writer");
      assert.match(await text(), /Trying the export test once more.*Progress \(E\).*work succeeded/s);
      assert.equal(await page.locator("svg polyline").count(), 5);
      await follow("Review of writer");
      assert.match(await text(".card"), /Root cause\s+I ran the same test.*conditions\s+Read each failure first/s);
    });

    await test.step("a mission's steps are in words, at the reader's time", async () => {
      await reader.go("work/quarterly-report");
      assert.match(await text(".story"), /began a step\s+Publish the approved report/);
      assert.doesNotMatch(await text(), /step-1/);
      const inTokyo = new Date((record.generated_at + 9 * 3600) * 1000).toISOString().slice(11, 16);
      assert((await text("header time")).endsWith(inTokyo));
    });

    await test.step("a search looks inside every kind, and with its filters survives a reload", async () => {
      await page.getByLabel("Search everything").fill("EXPORT test");
      await page.getByText("2 of 14 things").waitFor();
      assert.deepEqual(await titles(), ["The export test needs TZ=UTC.", "writer"]);
      await page.getByLabel("State").selectOption("paused");
      await page.getByText("1 of 14 things").waitFor();
      await page.reload();
      assert.deepEqual(await titles(), ["writer"]);
      assert.equal(await page.getByLabel("Search everything").inputValue(), "EXPORT test");
      await follow("writer");
      await page.reload();
      assert.equal(await text("h1"), "writer");
      assert.equal(await text("main mark"), "export");
      await page.goBack();
      await page.getByText("1 of 14 things").waitFor();
    });
  });
}

Deno.test("long lists and long text are all there, and an empty report says how to begin", async () => {
  const workspace = scratch();
  await using browser = await launchChromium();
  await using empty = await readerOf(browser, (await reportOf("--workspace", workspace)).path);
  assert.match(await empty.text(), /no record in this workspace.*no work yet.*mission add/s);

  await using session = await openWorkspace(workspace);
  const agent = await agentOn(session, "diarist");
  for (let number = 1; number <= 120; number++) {
    await agent.call("leave_note", { summary: `Finding ${number}` });
    await agent.checkIn({ response_text: `${"Long. ".repeat(200)}Ending-${number}.` });
  }
  await using reader = await readerOf(browser, (await reportOf("--workspace", workspace)).path);
  assert.match(await reader.text(), /Nothing needs you/);
  await reader.follow("Knowledge", "header");
  const seen = await reader.titles();
  while (await reader.page.getByRole("link", { name: "Next" }).count()) {
    await reader.follow("Next");
    seen.push(...await reader.titles());
  }
  assert.equal(new Set(seen).size, 120);

  await reader.go(`agents/${agent.uuid}`);
  assert.doesNotMatch(await reader.text(), /Ending-120/);
  await reader.page.getByRole("button", { name: "Read all" }).first().click();
  assert.match(await reader.text(), /Ending-120/);
  await reader.follow("All 120 notes");
  assert.match(await reader.text(), /120 notes, linked to diarist/);

  await reader.go("search?q=ending-3.");
  await reader.follow("diarist");
  assert.match(await reader.text(), /Ending-3\..*Page 2 of 2/s);
});
