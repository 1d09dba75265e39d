import { Buffer } from "node:buffer";
import { sha256 } from "../../platform/digest.ts";
import { agentsSection } from "./agents.ts";
import { attentionSection } from "./attention.ts";
import { knowledgeSection } from "./knowledge.ts";
import { markup } from "./markup.ts";
import { missionsSection } from "./missions.ts";
import type { Report } from "../model.ts";
import { operationsSection } from "./operations.ts";
import { formatNumber, prose, timestamp } from "./parts.ts";
import { STYLE } from "./style.ts";

/** A second guard behind the escaping: the page's own style sheet is all that a browser may apply or load. */
function contentPolicy(): string {
  const digest = Buffer.from(sha256(STYLE.source), "hex").toString("base64");
  return `default-src 'none'; style-src 'sha256-${digest}'; base-uri 'none'; form-action 'none'`;
}

export function renderReport(report: Report): string {
  const { workspace, attention, missions, agents, operations, notes } = report;
  const sections = [
    { id: "attention", title: "Needs attention", total: attention.total, body: attentionSection(attention) },
    { id: "missions", title: "Missions", total: missions.total, body: missionsSection(missions) },
    { id: "agents", title: "Agents", total: agents.total, body: agentsSection(agents, report.risk_levels) },
    { id: "operations", title: "Operations", total: operations.total, body: operationsSection(operations) },
    { id: "knowledge", title: "Knowledge", total: notes.total, body: knowledgeSection(notes) },
  ];
  const links = sections.map(({ id, title, total }) =>
    markup`<a href="#${id}" class="${id === "attention" && total > 0 ? "bad" : "plain"}">
      <b>${formatNumber(total)}</b> ${title}</a>`
  );
  return markup`<!doctype html>
    <html lang="en"><head><meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${contentPolicy()}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${workspace} · Packr report</title><style>${STYLE}</style></head>
    <body><header><h1>${prose(workspace)}</h1>
    <span class="quiet">Packr report of ${timestamp(report.generated_at)} · times are UTC</span></header>
    <nav>${links}</nav><main>
    ${sections.map(({ id, title, body }) => markup`<section id="${id}"><h2>${title}</h2>${body}</section>`)}
    </main></body></html>
  `.source;
}
