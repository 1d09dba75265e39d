// What `status` lists, with each command written for both shells.
import { isOwnTime } from "../../domain/missions/clocks.ts";
import { commandLine } from "../../platform/shell.ts";
import { attentionOf } from "../../workflows/attention/attention.ts";
import { type Attention, ATTENTION_TITLES } from "../../workflows/attention/attention_item.ts";
import type { Kind, Need, Report } from "../model.ts";
import type { Gathering } from "./source.ts";

const MAX_NEEDS = 2000;

const SUBJECTS: Partial<Record<Attention["kind"], Kind>> = {
  paused_agent: "agents",
  open_review: "reviews",
  uncertain_operation: "operations",
};

function needOf({ kind, id, summary, since, choices }: Attention): Need {
  const seconds = Date.parse(since) / 1000;
  return {
    title: ATTENTION_TITLES[kind],
    summary,
    since: isOwnTime(seconds) ? undefined : seconds,
    subject: { kind: SUBJECTS[kind] ?? "work", id },
    commands: choices.map(({ does, launch }) => ({
      does,
      posix: commandLine(launch, "posix"),
      powershell: commandLine(launch, "powershell"),
    })),
  };
}

export async function gatherNeeds({ tx, setup }: Gathering): Promise<Report["attention"]> {
  const { attention, total } = await attentionOf(tx, setup, MAX_NEEDS);
  return { items: attention.map(needOf), total };
}
