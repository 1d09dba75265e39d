import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";

/** Opens a report. Closing it asserts that it loaded nothing else, and that nothing complained. */
export async function readerOf(browser, path, options = {}) {
  const context = await browser.newContext({ locale: "en-GB", timezoneId: "Asia/Tokyo", ...options });
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const page = await context.newPage();
  page.setDefaultTimeout(15_000);
  const address = pathToFileURL(path).href;
  const complaints = [];
  page.on("request", (request) => request.url().startsWith(address) || complaints.push(request.url()));
  for (const event of ["console", "pageerror", "dialog"]) page.on(event, (what) => complaints.push(String(what)));
  await page.addInitScript(() => {
    globalThis.announced = location.href;
    addEventListener("hashchange", ({ newURL }) => globalThis.announced = newURL);
  });
  await page.goto(address);
  /** The page draws a new address once the browser has announced it, which is some time after a click. */
  const settled = () =>
    page.evaluate(async () => {
      do await new Promise((done) => setTimeout(done, 10)); while (globalThis.announced !== location.href);
    });
  return {
    page,
    complaints,
    settled,
    async go(hash) {
      await page.goto(`${address}#/${hash}`);
      await settled();
    },
    async follow(name, within = "main") {
      await page.locator(within).getByRole("link", { name }).first().click();
      await settled();
    },
    async press(key) {
      await page.keyboard.press(key);
      await settled();
    },
    text: (selector = "main") => page.locator(selector).first().innerText(),
    titles: () => page.locator(".rows > li a").allInnerTexts(),
    clipboard: () => page.evaluate(() => navigator.clipboard.readText()),
    async [Symbol.asyncDispose]() {
      await context.close();
      assert.deepEqual(complaints, []);
    },
  };
}

/** The address of every view that a record has. */
export function viewsOf({ sections }) {
  const details = Object.entries(sections).flatMap(([kind, { items }]) =>
    items.map(({ id }) => `${kind}/${encodeURIComponent(id)}`)
  );
  return ["overview", "attention", "gate", "search?q=the", "work/absent", ...Object.keys(sections), ...details];
}
