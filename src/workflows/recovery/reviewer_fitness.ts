import type { Agent } from "../agents/agent_stream.ts";

/** Why an agent may not review another; undefined when it may. */
export function whyUnfitToReview(
  reviewer: Pick<Agent, "id" | "state">,
  requester: Pick<Agent, "id" | "state">,
): string | undefined {
  if (reviewer.id === requester.id) return "An agent cannot review itself";
  // An inherited halt is its origin's, so the origin's other children are no strangers to it.
  const principals = [requester.id, requester.state.halt?.origin];
  if (
    requester.state.ancestors.includes(reviewer.id) ||
    reviewer.state.ancestors.some((uuid) => principals.includes(uuid))
  ) {
    return "An agent cannot review its ancestor or its descendant";
  }
  return reviewer.state.halt ? "A paused agent cannot review" : undefined;
}
