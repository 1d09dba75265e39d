import assert from "node:assert/strict";
import * as fc from "fast-check";
import MarkdownIt from "markdown-it";
import { join } from "node:path";
import { standingOfWork } from "../../src/domain/missions/work_state.ts";
import { loadMission } from "../../src/domain/missions/journal.ts";
import { workAsMarkdown } from "../../src/report/markdown.ts";
import { storyOf } from "../../src/workflows/missions/story.ts";
import { withWorkspace } from "../../src/workspace/workspace.ts";
import { agentOn } from "../support/governance.ts";
import { assertRefused, cli, cliJson, isWindows, newSite, open, openWorkspace, scratch } from "../support/program.ts";
import { SEED } from "../support/random.ts";
import { HOSTILE, reportOf, teamWorkspace } from "../support/report.ts";
import { tasksOn } from "../support/tasks.ts";

const idsIn = ({ record }, kind) => record.sections[kind].items.map(({ id }) => id).sort();

Deno.test("a report is private, is never replaced, and refuses what it cannot mean", async () => {
  const workspace = scratch();
  const { path, html, counts } = await reportOf("--workspace", workspace);
  assert.deepEqual(counts, { attention: 0, missions: 0, agents: 0, operations: 0, notes: 0, checks: 0, reviews: 0 });
  if (!isWindows) assert.equal(Deno.statSync(path).mode & 0o777, 0o600);
  assertRefused(await cli("report", "--out", path, "--workspace", workspace), "OUTPUT_FILE_NOT_FRESH");
  assert.equal(Deno.readTextFileSync(path), html);

  const another = (...args) => cli("report", "--out", `${path}2`, "--workspace", workspace, ...args);
  assertRefused(await another("--workspace", join(workspace, "no")), "WORKSPACE_NOT_FOUND");
  assertRefused(await another("--mission", "absent"), "MISSION_NOT_FOUND");
  assertRefused(await another("--project", "absent"), "INVALID_ARGUMENTS");
  for (const times of [["--since", "2026-02-31"], ["--since", "7"], ["--since", "1d", "--until", "2d"]]) {
    assert.equal((await another(...times)).code, 2, times.join(" "));
  }
});

Deno.test("a report holds an adapter's operation, and no proof", async () => {
  const site = newSite();
  site.addInput("broken", "{}");
  const descriptor = await site.register();
  await using session = await open(descriptor);
  const { call, client_session_id, continuity_token } = await agentOn(session, "worker");
  await call("leave_note", { summary: `${HOSTILE} ${client_session_id} ${continuity_token}` });
  await session.send("vibepackr.sdk.analyze", site.envelope("analysis-1", { input_id: "broken" }));

  const { html, record } = await reportOf("--registration", descriptor.registration);
  assert.deepEqual(record.sections.operations.items.map(({ id, state }) => [id, state]), [["analysis-1", "failed"]]);
  for (const raw of ["<img", "\u202e", client_session_id, continuity_token]) assert(!html.includes(raw), raw);
});

Deno.test("a team's record", async (test) => {
  const { where, project } = await teamWorkspace();

  await test.step("is narrowed to a mission, a project or a time", async () => {
    const mission = await reportOf(...where, "--mission", "fix-login");
    const { included, counts } = mission;
    assert.deepEqual(included, {
      attention: 1,
      missions: 1,
      agents: 1,
      operations: 1,
      notes: 0,
      checks: 1,
      reviews: 0,
    });
    assert.equal(counts.attention, 5);
    assert.doesNotMatch(mission.html, /Export orders/);
    for (const name of [project, "shop"]) {
      assert.deepEqual(idsIn(await reportOf(...where, "--project", name), "work"), ["fix-login", "prices"]);
    }
    const recent = await reportOf(...where, "--since", new Date().toISOString());
    assert.deepEqual([idsIn(recent, "work"), recent.included.attention], [["announce", "export", "prices"], 5]);
    assert.deepEqual((await reportOf(...where, "--since", "1h")).included, counts);
  });

  await test.step("gives a pull request the checks that passed, but not once the work is reopened", async () => {
    const markdown = async (id) => (await cli("mission", "show", id, "--markdown", ...where)).stdout;
    const verified = /done, verified by the project's checks.*`builder` finished it.*keeps the query.*- `test` passed/s;
    assert.match(await markdown("fix-login"), verified);
    const general = (text) => text.replace(/on \d{4}.*? UTC|\b[0-9a-f]{12,20}\b/g, "").trim();
    const manual = Deno.readTextFileSync(new URL("../../docs/report.md", import.meta.url));
    assert.equal(general(await markdown("fix-login")), general(manual.split(/````\w*/)[1]));
    assert.match(await markdown("footer"), /worker's word alone.*no independent word.*No passing check/s);
    await cliJson("mission", "reject", "fix-login", "--note", "Not yet", ...where);
    await using session = await openWorkspace(where[1]);
    await tasksOn(session).start({ mission_id: "fix-login" });
    assert.match(await markdown("fix-login"), /in progress.*Nobody has.*No passing check/s);
  });

  await test.step("is Markdown in which whatever an agent wrote is code", async () => {
    const { stream, story } = await withWorkspace(
      { workspace: where[1] },
      ({ store }) =>
        store.read(async (tx) => ({ stream: await loadMission(tx, "footer"), story: await storyOf(tx, "footer") })),
    );
    const piece = fc.constantFrom("`", "```", "~~~", "\n", "\r", "\n\n", " ", "\\", "<b>", "# ", "[a](b)", "*", "MARK");
    const texts = fc.array(piece, { maxLength: 12 }).map((pieces) => `${pieces.join("")}MARK${pieces.join("")}`);
    const prose = (text) => {
      const state = { ...stream.state, amended: { title: text, details: text } };
      const work = { id: text, state, standing: standingOfWork(stream.state) };
      const page = workAsMarkdown(work, story.map((entry) => ({ ...entry, who: text, text })));
      return new MarkdownIt({ html: true, linkify: true }).render(page).replace(/<code.*?<\/code>/gs, "");
    };
    fc.assert(fc.property(texts, (text) => assert.equal(prose(text), prose("MARK"))), { seed: SEED, numRuns: 300 });
  });
});
