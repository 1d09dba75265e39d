import { countWork, eachWork, type Work } from "../../../domain/missions/work_queries.ts";
import { WORK_STATES, type WorkState } from "../../../domain/missions/work_state.ts";
import { PRIORITIES } from "../../../domain/missions/limits.ts";
import { priorityOf, titleOf } from "../../../domain/missions/state.ts";
import { clip } from "../../../platform/text.ts";
import type { Transaction } from "../../../store/store.ts";
import { overviewOf } from "../../../workflows/missions/overview.ts";
import { withWorkspace } from "../../../workspace/workspace.ts";
import { defineCommand } from "../../command.ts";
import { findLocation, LOCATION_OPTIONS } from "../../location.ts";
import { columns, JSON_OPTION, print, printJson } from "../../output.ts";
import { styledStanding } from "./wording.ts";

const SHOWN_ROWS = 50;
const TITLE_CHARS = 80;

async function gather(
  tx: Transaction,
  states: readonly WorkState[],
  limit: number,
): Promise<{ works: Work[]; total: number }> {
  const works: Work[] = [];
  let total = 0;
  for (const state of states) {
    total += await countWork(tx, { state });
    if (works.length === limit) continue;
    for await (const work of eachWork(tx, { state })) if (works.push(work) === limit) break;
  }
  return { works, total };
}

export const command = defineCommand({
  options: {
    state: { value: "STATE", choices: WORK_STATES, help: "Only those in this state" },
    all: { help: `Show more than the first ${SHOWN_ROWS}. JSON always has all` },
    ...LOCATION_OPTIONS,
    ...JSON_OPTION,
  },
  details: "What is under way comes first, and what is over last.",
  example: "--state in_review",
  async run(values) {
    const states = values.state === undefined ? WORK_STATES : [values.state];
    const limit = values.all || values.json ? Infinity : SHOWN_ROWS;
    const { works, total } = await withWorkspace(
      findLocation(values),
      ({ store }) => store.read((tx) => gather(tx, states, limit)),
    );
    if (values.json) return printJson({ missions: works.map(overviewOf), total });
    if (total === 0) {
      return print(values.state ? "No mission is in that state." : "There are none. Add one with mission add.");
    }
    const rows = [
      ["ID", "STATE", "PRIORITY", "TITLE"],
      ...works.map(({ id, state, standing }) => [
        id,
        styledStanding(standing),
        String(priorityOf(state) ?? ""),
        clip(titleOf(state), TITLE_CHARS),
      ]),
    ];
    const hasPriorities = works.some(({ state }) => (priorityOf(state) ?? PRIORITIES.usual) !== PRIORITIES.usual);
    print(columns(hasPriorities ? rows : rows.map((row) => row.toSpliced(2, 1))));
    if (total > works.length) print(`${total - works.length} more. Use --all or --state.`);
  },
});
