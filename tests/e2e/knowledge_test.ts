import assert from "node:assert/strict";
import { projectNotesSuite } from "../suites/project_notes.ts";
import { agentOn } from "../support/governance.ts";
import { checkKnowledge } from "../support/knowledge.ts";
import { allPages } from "../support/missions.ts";
import { openWorkspace, scratch } from "../support/program.ts";

Deno.test("any text finds its notes, which are linked, versioned and archived", async () => {
  await using session = await openWorkspace();
  await checkKnowledge(session);
});

Deno.test("notes belong to projects", (test) => projectNotesSuite(test, ["--workspace", scratch()]));

Deno.test("an export pages through the whole history, and its CSV holds no live formula", async () => {
  await using session = await openWorkspace();
  const agent = await agentOn(session, "=name");
  const formulas = ['=HYPERLINK("x")', "+1", "-1", "@SUM(A1)", "\t=1", " =1", "＝1"];
  for (const response_text of formulas) await agent.checkIn({ response_text });
  const { history } = await agent.call("export", { format: "csv" });
  const texts = history.trim().split("\n").slice(1).map((line) => line.slice(line.lastIndexOf(",") + 1));
  assert.deepEqual(texts, ["=name", ...formulas].map((text) => `"'${text.replaceAll('"', '""')}"`));
  for (let count = 0; count < 6; count++) await agent.checkIn({ response_text: "文".repeat(10_000) });
  assert.deepEqual((await allPages(agent, "export", {}, "history")).map(({ position }) => position), [
    ...Array(14).keys(),
  ]);
});
