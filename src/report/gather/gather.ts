import { basename } from "node:path";
import { GUIDE_RISK, PAUSE_RISK } from "../../domain/governance/assessment.ts";
import { isoTime } from "../../platform/clock.ts";
import type { Report } from "../model.ts";
import type { Setup } from "../../config/setup.ts";
import type { Transaction } from "../../store/store.ts";
import { attentionOf } from "../../workflows/attention/attention.ts";
import { ATTENTION_TITLES } from "../../workflows/attention/attention_item.ts";
import { agentReports } from "./agents.ts";
import { missionReports } from "./missions.ts";
import { noteReports } from "./notes.ts";
import { operationReports } from "./operations.ts";

const MAX_ATTENTION_ITEMS = 50;

export async function gatherReport(tx: Transaction, setup: Setup): Promise<Report> {
  const now = await tx.now();
  const { attention, total } = await attentionOf(tx, setup, MAX_ATTENTION_ITEMS);
  return {
    workspace: setup.registration?.workspace_id ?? basename(setup.root),
    generated_at: isoTime(now),
    risk_levels: { guide: GUIDE_RISK, pause: PAUSE_RISK },
    attention: { items: attention.map((item) => ({ ...item, title: ATTENTION_TITLES[item.kind] })), total },
    missions: await missionReports(tx, now),
    agents: await agentReports(tx, setup),
    operations: await operationReports(tx),
    notes: await noteReports(tx),
  };
}
