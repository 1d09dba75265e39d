import { countSendBacks, sendBacksInWords } from "../../domain/checks/send_backs.ts";
import { countByState, countWork } from "../../domain/missions/work_queries.ts";
import { WORK_STATES, type WorkState } from "../../domain/missions/work_state.ts";
import { clip } from "../../platform/text.ts";
import { attentionOf } from "../../workflows/attention/attention.ts";
import { type Attention, ATTENTION_TITLES } from "../../workflows/attention/attention_item.ts";
import type { InProgress } from "../../workflows/attention/work_attention.ts";
import { stateInWords } from "../../workflows/missions/overview.ts";
import { checksToBrief } from "../../workflows/checks/briefing_line.ts";
import { ProjectFiles } from "../../workflows/checks/project_files.ts";
import { statusesOf } from "../../workflows/checks/statuses.ts";
import { withWorkspace } from "../../workspace/workspace.ts";
import { defineCommand, UsageError } from "../command.ts";
import { findLocation, LOCATION_OPTIONS } from "../location.ts";
import { columns, JSON_OPTION, localTime, print, printJson, styled } from "../output.ts";
import { projectHere } from "./check/project.ts";
import { checksTable } from "./check/table.ts";

const PAGE_ENTRIES = 50;
const TITLE_CHARS = 60;

function pageIn(value = "1"): number {
  if (/^[1-9]\d{0,6}$/.test(value)) return Number(value);
  throw new UsageError("--page must be a whole number, from 1");
}

/** The summary is one line, so that an agent's text cannot pass for a command to run. */
function entryText({ kind, since, summary, command }: Attention): string {
  const heading = styled(kind === "paused_agent" ? "bad" : "warning", ATTENTION_TITLES[kind].toUpperCase());
  return `${heading} since ${localTime(since)}\n  ${summary.replace(/\s+/g, " ")}\n  Run: ${command}`;
}

function inProgressText(held: InProgress[]): string {
  const rows = held.map(({ mission_id, title, holder, since }) => [
    "",
    mission_id,
    clip(title, TITLE_CHARS),
    `${JSON.stringify(holder)}, since ${localTime(since)}`,
  ]);
  return `IN PROGRESS\n${columns(rows)}`;
}

function countsText(counts: Record<WorkState, number>, onOwnWord: number): string {
  const parts = WORK_STATES.filter((state) => counts[state] > 0)
    .map((state) => `${counts[state]} ${stateInWords(state)}`);
  const ownWord = onOwnWord > 0 ? ` Done on the worker's word alone: ${onOwnWord} of ${counts.done}.` : "";
  return parts.length > 0 ? `Work: ${parts.join(", ")}.${ownWord}` : "";
}

export const command = defineCommand({
  options: {
    page: { value: "N", help: `Which ${PAGE_ENTRIES} entries to show; the first by default` },
    ...LOCATION_OPTIONS,
    ...JSON_OPTION,
  },
  details:
    "Lists what is paused, escalated, interrupted, uncertain, in need of work or awaiting you; then what is in progress.",
  example: "--workspace /srv/project",
  async run(values) {
    const page = pageIn(values.page);
    const skipped = (page - 1) * PAGE_ENTRIES;
    const { hasRecord, ...status } = await withWorkspace(findLocation(values), async (workspace) => {
      const here = checksToBrief(new ProjectFiles(workspace.setup.root), await projectHere(workspace.setup, undefined));
      const found = await workspace.store.read(async (tx) => ({
        checks: here && "scan" in here ? await statusesOf(tx, here) : undefined,
        rules_error: here && "fault" in here ? here.fault.message : undefined,
        ...await attentionOf(tx, workspace.setup, PAGE_ENTRIES, skipped),
        sent_back: await countSendBacks(tx),
        counts: await countByState(tx),
        self_verified: await countWork(tx, { verified_by: "self" }),
      }));
      return { ...found, in_progress: found.in_progress.slice(0, PAGE_ENTRIES), hasRecord: workspace.hasRecord };
    });
    if (values.json) {
      return printJson({ ...status, attention: status.attention.map(({ choices: _, ...entry }) => entry) });
    }
    if (!hasRecord) return print("There is no record here, so nothing is known.");
    const { attention, total, in_progress, counts, self_verified, sent_back, checks, rules_error } = status;
    const isChecked = !rules_error && !checks?.some(({ state }) => state === "failed");
    const shown = attention.length > 0 ? `${skipped + 1} to ${skipped + attention.length}` : "none";
    const more = skipped + attention.length < total ? ` For more, use --page ${page + 1}.` : "";
    const parts = [
      total === 0 && isChecked && "Nothing needs attention.",
      rules_error && `${styled("bad", "RULES_INVALID")}: ${rules_error}`,
      ...attention.map(entryText),
      attention.length < total && `Shown: ${shown} of ${total} that need attention.${more}`,
      in_progress.length > 0 && inProgressText(in_progress),
      in_progress.length === PAGE_ENTRIES && "For all that are in progress: mission list --state in_progress --all",
      checks && `CHECKS\n${checksTable(checks, [""])}`,
      sendBacksInWords(sent_back),
      countsText(counts, self_verified),
    ];
    print(parts.filter(Boolean).join("\n\n"));
  },
});
