import type { Component } from "./format.ts";
import { distinctSorted } from "./ordering.ts";

type Graph = Map<string, string[]>;

/** Unseen nodes reachable from `start`, each after its descendants. A long chain would overflow a recursion. */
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

/** Groups whose members all reach one another (Kosaraju). Holding a workspace member is not depending on it. */
export function cyclesOf(components: Component[]): string[][] {
  const links = components.flatMap(({ id, edges }) =>
    edges.filter(({ kind }) => kind !== "member").map(({ to }) => ({ from: id, to }))
  );
  const graphOf = (tail: "from" | "to", head: "from" | "to"): Graph =>
    new Map([...Map.groupBy(links, (link) => link[tail])].map(([id, own]) => [id, own.map((link) => link[head])]));
  const [forward, backward] = [graphOf("from", "to"), graphOf("to", "from")];
  const [visited, grouped] = [new Set<string>(), new Set<string>()];
  const finished = components.flatMap(({ id }) => postorder(forward, id, visited));
  const groups = finished.reverse().map((id) => postorder(backward, id, grouped).sort());
  return distinctSorted(groups.filter((group) => group.length > 1));
}

/** A group that only shrank or split is not new. */
export function newCycles(before: Component[], after: Component[]): string[][] {
  const earlier = new Map(cyclesOf(before).flatMap((group, index) => group.map((id) => [id, index] as const)));
  return cyclesOf(after).filter((group) => new Set(group.map((id) => earlier.get(id) ?? id)).size > 1);
}
