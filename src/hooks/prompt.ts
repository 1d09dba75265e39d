// A prompt reaches the agent: from its person, from the host, or from us by way of a stop that we blocked.
import type { Answer } from "../hosts/event.ts";
import { SENDING_BACK } from "../workflows/checks/wording.ts";
import { notePrompt } from "../workflows/sessions/recording.ts";
import { Recording } from "../workflows/sessions/recording.ts";
import { answerOrBusy, commitRecording, gatherEndings } from "./after_tool.ts";
import { asLines, type EventContext } from "./context.ts";

export async function prompt(context: EventContext): Promise<Answer> {
  const { event, session } = context;
  const endings = await gatherEndings(context);
  const isOurs = Object.values(SENDING_BACK).some((words) => event.prompt?.text.includes(words));
  if (!isOurs && !event.subagent) {
    if (!event.prompt?.isNotice) {
      session.change({ kind: "person_spoke", at: Date.now() });
      notePrompt(context.setup.root, context.hostSession);
    }
    // The files are noted afresh, so that what the person changed meanwhile is not put down to the agent.
    if (session.state.turn.phase === "clean" && context.projects.some(({ rules }) => rules.checks.length > 0)) {
      const [at, { keepContentsOfAll }] = [Date.now(), await import("../workflows/checks/snapshots.ts")];
      session.change({ kind: "turn_began", at, snapshots: keepContentsOfAll(session, await context.files()) });
    }
  }
  if (event.ended.length === 0) {
    await session.save(context.deadline);
    return {};
  }
  const { busy } = await commitRecording(context, new Recording(context.workspace, endings.seen), () => {});
  return answerOrBusy({ context: asLines(...endings.forAgent) }, busy);
}
