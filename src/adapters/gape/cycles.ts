import type { Component } from "./format.ts";
import { distinctSorted } from "./ordering.ts";

type Graph = Map<string, string[]>;

/**
 * Unseen nodes reachable from `start`, each after its descendants. It keeps its own stack, since recursion would
 * overflow on a long chain.
 */
function postorder(graph: Graph, start: string, seen: Set<string>): string[] {
  const order: string[] = [];
  const stack = [{ id: "", pending: [start] }];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const next = top.pending.pop();
    if (next === undefined) {
      stack.pop();
      if (stack.length > 0) order.push(top.id);
    } else if (!seen.has(next)) {
      seen.add(next);
      stack.push({ id: next, pending: [...graph.get(next) ?? []] });
    }
  }
  return order;
}

function addLink(graph: Graph, from: string, to: string): void {
  const targets = graph.get(from) ?? [];
  targets.push(to);
  graph.set(from, targets);
}

/** Groups whose members all reach one another, by Kosaraju's algorithm. */
export function cyclesOf(components: Component[]): string[][] {
  const forward: Graph = new Map();
  const backward: Graph = new Map();
  for (const { id, edges } of components) {
    for (const { to, kind } of edges) {
      // A workspace lists its members, but does not depend on them.
      if (kind === "member") continue;
      addLink(forward, id, to);
      addLink(backward, to, id);
    }
  }
  const visited = new Set<string>();
  const finishOrder = components.flatMap(({ id }) => postorder(forward, id, visited));
  const grouped = new Set<string>();
  const groups = finishOrder.reverse().map((id) => postorder(backward, id, grouped).sort());
  return distinctSorted(groups.filter((group) => group.length > 1));
}

/** A cycle is new unless all its members were in one cycle before, so one that only shrank or split is not. */
export function newCycles(before: Component[], after: Component[]): string[][] {
  const earlierCycleOf = new Map<string, string[]>();
  for (const cycle of cyclesOf(before)) {
    for (const id of cycle) earlierCycleOf.set(id, cycle);
  }
  return cyclesOf(after).filter((cycle) => {
    // A component that was in no cycle stands for itself.
    const origins = new Set(cycle.map((id) => earlierCycleOf.get(id) ?? id));
    return origins.size > 1;
  });
}
