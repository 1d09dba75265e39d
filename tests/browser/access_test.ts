import assert from "node:assert/strict";
import axe from "axe-core";
import { launchChromium } from "../../scripts/driver/chromium.ts";
import { HOSTILE, reportOf, teamWorkspace } from "../support/report.ts";
import { readerOf, viewsOf } from "./reader.ts";

Deno.test("a report in which every supplied text is hostile", async (test) => {
  const { where } = await teamWorkspace(undefined, (text) => `${text.slice(0, 6)}${HOSTILE}`);
  const { path, record } = await reportOf(...where);
  await using browser = await launchChromium();

  await test.step("stays text in every view", async () => {
    await using reader = await readerOf(browser, path);
    let shown = "";
    for (const view of viewsOf(record)) {
      await reader.go(view);
      assert.equal(await reader.page.locator("img, main script, a:not([href^='#/'])").count(), 0, view);
      shown += await reader.text();
    }
    assert(!shown.includes("\u202e"));
    const fields = ["Fix th", "The ca", "Round ", "Names ", "Worked", "I ran ", "Read e", "It has", "In any", "tests"];
    for (const start of fields) assert(shown.includes(start + HOSTILE.replace("\u202e", "\\u202e")), start);
  });

  await test.step("is under a policy that stops markup, other scripts and the network", async () => {
    await using reader = await readerOf(browser, path);
    const refused = await reader.page.evaluate(() =>
      Promise.all([
        () => document.body.innerHTML = "<b>",
        () => document.createElement("script").textContent = "1",
        () => fetch("data:,1"),
      ].map((attempt) => Promise.try(attempt).then(() => false, () => true)))
    );
    assert.deepEqual(refused, [true, true, true]);
    reader.complaints.length = 0;
  });

  for (const colorScheme of ["light", "dark"]) {
    for (const width of [1200, 360]) {
      await test.step(`has no axe-core violation and no sideways scroll: ${colorScheme}, ${width} wide`, async () => {
        await using reader = await readerOf(browser, path, { colorScheme, viewport: { width, height: 800 } });
        await reader.page.evaluate(axe.source);
        for (const view of viewsOf(record)) {
          await reader.go(view);
          const { violations } = await reader.page.evaluate("axe.run({ preload: false })");
          assert.deepEqual(violations.map(({ id, nodes }) => [id, nodes[0].html]), [], view);
          assert.equal(await reader.page.evaluate(() => document.documentElement.scrollWidth), width, view);
        }
      });
    }
  }

  await test.step("works by keyboard alone", async () => {
    await using reader = await readerOf(browser, path);
    const { page, press } = reader;
    const focused = () => page.evaluate(() => document.activeElement.textContent);
    async function tabTo(pattern) {
      for (let presses = 0; presses < 60; presses++) {
        await page.keyboard.press("Tab");
        if (pattern.test(await focused())) return;
      }
      assert.fail(`Tab never reached ${pattern}`);
    }
    await press("Tab");
    await press("Enter");
    assert.equal(await focused(), "Overview");
    await tabTo(/PowerShell/);
    await press("ArrowDown");
    await tabTo(/Accept it/);
    await press("Enter");
    assert.match(await reader.clipboard(), /^& .* mission accept prices /);

    await press("/");
    await page.keyboard.type("fix-login");
    await page.getByText(/of 14 things/).waitFor();
    await tabTo(/^Fix th/);
    await press("Enter");
    assert.equal(await page.evaluate(() => document.activeElement.localName), "h1");

    for (const view of viewsOf(record)) {
      await reader.go(view);
      const controls = await page.locator("main :is(a, button, input, select)").count();
      await page.locator("h1").focus();
      let reached = 0;
      do await page.keyboard.press("Tab"); while (await page.locator("main :focus").count() && ++reached <= controls);
      assert.equal(reached, controls, view);
    }
  });
});
