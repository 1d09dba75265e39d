import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launchChromium } from "../../scripts/driver/chromium.ts";
import { withWorkspace } from "../../src/workspace/workspace.ts";
import { agentStreams, loadAgent } from "../../src/workflows/agents/agent_stream.ts";
import { appendEvents } from "../../src/store/streams.ts";
import { agentOn } from "../support/governance.ts";
import { authorised, begin, createMission, observe, record } from "../support/missions.ts";
import { cliJson, openWorkspace, scratch } from "../support/program.ts";

const HOSTILE = `"></svg></style><img src=x><script>document.title="run"</script>\u202e\x07${"W".repeat(200)}`;
const CHECK_INS = 10_000;
const PAUSED_AT = [1234, 5678, 9001];

/** Calm, but for spikes one check-in wide, which a mean would hide. */
function* longHistory(at) {
  for (let n = 1; n <= CHECK_INS; n++) {
    const paused = PAUSED_AT.includes(n);
    const E = 0.7 + 0.2 * Math.sin(n / 700);
    const metrics = { E, I: 0.8, S: 0.1, V: E - 0.8, risk_score: paused ? 1 : 0.1 };
    const told = { verdict: paused ? "pause" : n % 1500 === 0 ? "guide" : "proceed", metrics };
    yield { kind: "check_in", at, prediction_id: `p${n}`, response_text: "Worked", steps: [], told };
    if (!paused) continue;
    yield { kind: "halted", at, verdict: "pause", reasons: [HOSTILE], origin: "seed" };
    yield { kind: "resumed", at, by: "operator", reason: HOSTILE, conditions: [] };
  }
}

async function crowdedWorkspace() {
  const workspace = scratch();
  await using session = await openWorkspace(workspace);
  const [veteran, looper] = [
    await agentOn(session, "veteran"),
    await agentOn(session, HOSTILE.slice(0, 100).replace("\x07", "")),
  ];
  await veteran.call("calibration", { action: "update", confidence: 0.9, actual_correct: true });
  await createMission(looper, "hostile", { objective: HOSTILE });
  await record(looper, "hostile", ...authorised(), observe("stage", "draft", { evidence: HOSTILE }), begin("open"));
  await looper.call("leave_note", { summary: HOSTILE });
  await looper.loop();
  await looper.call("request_dialectic_review", { reason: HOSTILE });
  await withWorkspace({ workspace }, ({ store }) =>
    store.write(async (tx) => {
      await appendEvents(tx, agentStreams, await loadAgent(tx, veteran.uuid), [...longHistory(await tx.now())]);
    }));
  return workspace;
}

/** Runs in the page: the lowest WCAG contrast of any text against what is behind it. */
function lowestContrast() {
  const luminance = (colour) => {
    const [r, g, b] = colour.match(/[\d.]+/g).map((part) => part / 255)
      .map((part) => part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
  };
  const behind = (element) => {
    const { backgroundColor } = getComputedStyle(element);
    return backgroundColor === "rgba(0, 0, 0, 0)" ? behind(element.parentElement) : backgroundColor;
  };
  const hasText = ({ childNodes }) => [...childNodes].some((node) => node.nodeName === "#text" && node.data.trim());
  return Math.min(
    ...[...document.body.querySelectorAll("*")].filter(hasText).map((element) => {
      const { color, fill } = getComputedStyle(element);
      const pair = [element.localName === "text" ? fill : color, behind(element)].map((one) => luminance(one) + 0.05);
      return Math.max(...pair) / Math.min(...pair);
    }),
  );
}

Deno.test("a report of hostile text and 10,000 check-ins is small, inert and readable", async (test) => {
  const workspace = await crowdedWorkspace();
  const { path, bytes } = await cliJson("report", "--out", join(scratch(), "report.html"), "--workspace", workspace);
  assert(bytes < 100_000, `${bytes} bytes`);
  const address = pathToFileURL(path).href;
  await using browser = await launchChromium();
  for (const [colorScheme, background] of [["light", "rgb(244, 245, 247)"], ["dark", "rgb(17, 20, 26)"]]) {
    await test.step(colorScheme, async () => {
      const page = await browser.newPage({ colorScheme, viewport: { width: 400, height: 800 } });
      const [requests, complaints] = [[], []];
      page.on("request", (request) => requests.push(request.url()));
      page.on("console", (message) => complaints.push(message.text()));
      await page.goto(address);
      assert.deepEqual({ requests, complaints }, { requests: [address], complaints: [] });
      assert.equal(await page.locator("script, img").count(), 0);
      assert.match(await page.locator("#knowledge").innerText(), /<img src=x><script>.*\\u202e\\u0007/);
      assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), background);

      const overflowing = await page.locator("html, article").evaluateAll((all) =>
        all.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.innerText.slice(0, 40))
      );
      assert.deepEqual(overflowing, []);
      const contrast = await page.evaluate(lowestContrast);
      assert(contrast >= 4.5, `contrast ${contrast}`);

      const chart = page.locator("#agents article", { hasText: "veteran" }).locator(".plot").first();
      assert.equal(await chart.locator(".halt-mark").count(), PAUSED_AT.length);
      const points = (await chart.locator(".risk").getAttribute("points")).split(" ");
      assert.equal(points.filter((point) => point.endsWith(",0")).length, PAUSED_AT.length);
    });
  }
});
