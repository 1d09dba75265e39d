import assert from "node:assert/strict";
import axe from "axe-core";
import { launchChromium } from "../../scripts/driver/chromium.ts";
import { cliJson } from "../support/program.ts";
import { reportOf } from "../support/report.ts";
import { busyWeek } from "./busy_week.ts";
import { readerOf } from "./reader.ts";

Deno.test("a lead reads the report of a busy week", async (test) => {
  const { where, midweek } = await busyWeek();
  await using browser = await launchChromium();
  const readerWith = async (...flags) => await readerOf(browser, (await reportOf(...where, ...flags)).path);
  await using reader = await readerWith();
  const { page, go, follow, text, titles } = reader;
  async function search(words) {
    await page.getByLabel("Search everything").fill(words);
    await page.waitForFunction((words) => new URLSearchParams(location.hash.split("?")[1]).get("q") === words, words);
    await reader.settled();
  }

  await test.step("the first page counts and shows every kind of need, the most urgent first", async () => {
    const shown = await page.locator(".needs > li strong").allInnerTexts();
    assert.deepEqual([...new Set(shown)], [
      "Uncertain operation",
      "Awaiting your review",
      "Paused agent",
      "Open review",
      "Interrupted task",
      "In need of work",
    ]);
    const counts = (await page.locator("section:has(.needs) .tiles strong").allInnerTexts()).map(Number);
    assert.deepEqual(counts, [1, 5, 8, 1, 1, 2]);
    assert.equal((await cliJson("status", ...where)).total, 18);
    assert.match(await text(".needs > li"), /deploy\.sh/);
    await follow("Paused agent: 8");
    assert.deepEqual(await page.locator(".needs > li strong").allInnerTexts(), Array(8).fill("Paused agent"));
  });

  await test.step("the first page says whom the stop gate caught, and at what", async () => {
    await go("overview");
    assert.match(
      await text(),
      /stop gate caught.*“builder” said that the tests pass, and was sent back: "test" failed/s,
    );
    await follow("Caught 1", "header");
    await follow("builder", ".catches");
    assert.match(await text(".catches"), /said that the tests pass/);
  });

  await test.step("work that no check accepted and its runs lead to each other", async () => {
    await go("work/cart");
    assert.match(await text(".story"), /started it.*mender.*a run that failed.*finished it/s);
    await follow('"test" failed', ".story");
    assert.match(await text(".story > li:focus"), /mender.*a run that failed.*Mend the cart/s);
    await follow("Mend the cart", ".story");
    assert.equal(await text("h1"), "Mend the cart");
    await go("work/fix-login");
    await follow("test", ".story > li:has-text('a run that failed')");
    assert.match(await text(".story > li:focus"), /builder.*a run that failed.*Fix the login redirect/s);
  });

  await test.step("--mission has the checks of work that no check accepted", async () => {
    await using one = await readerWith("--mission", "cart");
    await one.go("checks");
    assert.deepEqual(await one.titles(), ["test"]);
    assert.doesNotMatch(await one.text("body"), /stop gate caught/);
  });

  await test.step("work is sent back only with a reason", async () => {
    await go("work/cart");
    await page.evaluate(() => navigator.clipboard.writeText("as it was"));
    await page.getByRole("button", { name: "Send it back" }).click();
    assert.equal(await reader.clipboard(), "as it was");
    await page.keyboard.type("Mend the last test");
    await page.getByRole("button", { name: "Send it back" }).click();
    await page.getByText("Copied.").waitFor();
    assert.match(await reader.clipboard(), /mission reject cart .*'--note=Mend the last test'$/);
    await page.getByLabel("Your reason").fill("Something else");
    assert.doesNotMatch(await text(), /Copied/);
  });

  await test.step("nobody is told to ask themselves what is wanting", async () => {
    await go("work/release-notes");
    assert.doesNotMatch(await text(), /Ask them/);
    assert.match(await text(".story"), /needs work\s+No reason was given/);
  });

  await test.step("--until shows everything as it stood then", async () => {
    await using then = await readerWith("--until", midweek);
    await then.go("checks");
    await then.follow("test");
    assert.equal(await then.text(".state"), "last run passed");
    assert.match(await then.text(".card"), /1 failed, 1 passed/);
    await then.go("agents");
    assert.doesNotMatch(await then.text(".rows"), /looper|by a person/);
    await then.go("work/prices");
    assert.equal(await then.text(".state"), "in review, by a person");
    assert.doesNotMatch(await then.text(".story"), /accepted it/);
    await then.go("work/release-notes");
    assert.match(await then.text(), /as it stood at.*done, verified by a person.*It needs you now/s);
  });

  await test.step("--since keeps what is still open, with its checks", async () => {
    await using late = await readerWith("--since", new Date().toISOString());
    await late.go("work");
    const work = await late.titles();
    assert(work.includes("Announce the export") && !work.includes("Fix the login redirect"), work.join());
    await late.go("work/cart");
    assert.doesNotMatch(await late.text(), /not in this file/);
    await late.go("knowledge");
    assert.deepEqual(await late.titles(), ["The export test needs TZ=UTC."]);
  });

  await test.step("an acceptance is told alike on the task's page and its worker's", async () => {
    await go("work/prices");
    assert.match(await text(".story"), /A person accepted it/);
    await follow("builder");
    assert.match(await text(".story"), /A person accepted its work\s+Accepted\s+Work\s+Show prices with tax/);
    await go("work/labels");
    assert.match(await text(), /worker's word alone.*“sibling” accepted it, .*counts as the worker's word/s);
  });

  await test.step("an interrupted task is called so everywhere", async () => {
    for (const view of ["work/left", "search?q=%22left+half%22"]) {
      await go(view);
      assert.equal(await text(".state"), "interrupted task");
    }
  });

  await test.step("a paused agent's page opens with its last words and a plain reason", async () => {
    await go("agents");
    await follow("writer");
    const { y } = await page.getByText("Trying the export test once more").first().boundingBox();
    assert(y < 300, `${y}`);
    assert.match(await text(".card"), /went round in circles/);
    await go("agents?q=builder");
    await follow("builder");
    assert.match(await text(".said"), /Prices include tax/);
    for (const view of ["attention", "agents?q=boaster", "agents?q=writer"]) {
      await go(view);
      if (view !== "attention") await follow(view.split("=")[1]);
      assert.doesNotMatch(await text(), /loop score|overclaim|your report/);
    }
  });

  await test.step("a search looks past quotes and accents, and marks what it found", async () => {
    const found = {
      "zurich": "Zürich",
      "doesn't": "doesn’t",
      "“grosse strasse”": "Große Straße",
      "ZU\u0308RICH": "Zürich",
    };
    for (const [words, marked] of Object.entries(found)) {
      await search(words);
      assert.deepEqual(await page.locator(".rows a mark").allInnerTexts(), [marked], words);
    }
  });

  await test.step("a search finds a check by its command", async () => {
    await search('"npm test"');
    assert.deepEqual(await titles(), ["test"]);
  });

  await test.step("a search puts an exact name first", async () => {
    await search("clerk");
    assert.equal((await titles())[0], "clerk");
  });

  await test.step("a new search drops the old filter", async () => {
    await go("search?q=looper&state=paused");
    await search("labels");
    assert.equal((await titles())[0], "Print labels");
  });

  await test.step("Back returns to the same place in a list", async () => {
    await go("knowledge");
    const link = page.getByRole("link", { name: "Finding 5", exact: true });
    await link.scrollIntoViewIfNeeded();
    const before = await link.boundingBox();
    await link.click();
    await page.getByRole("heading", { name: "Finding 5" }).waitFor();
    await page.goBack();
    await reader.settled();
    assert.deepEqual(await link.boundingBox(), before);
    assert.equal(await text(":focus"), "Finding 5");
  });

  await test.step("only the latest row says Copied", async () => {
    await go("attention");
    for (const place of [0, 1]) {
      const button = page.getByRole("button", { name: "Resume it" }).nth(place);
      await button.click();
      await button.locator("..").getByText("Copied.").waitFor();
    }
    assert.equal(await page.getByText("Copied.").count(), 1);
  });

  await test.step("axe-core finds nothing in the states that only a reader's clicks reach", async () => {
    await page.evaluate(axe.source);
    const assertClean = async () =>
      assert.deepEqual((await page.evaluate("axe.run({ preload: false })")).violations.map(({ id }) => id), []);
    await assertClean();
    await follow("Awaiting your review: 5");
    await page.getByRole("button", { name: "Send it back" }).first().click();
    await assertClean();
    await go("work/cart");
    await follow('"test" failed', ".story");
    await assertClean();
  });
});
