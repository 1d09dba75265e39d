import { type Finding, finding } from "./findings.ts";
import { childOf, type Located, refOf, resolveRefs, targetOfRef } from "./references.ts";
import { partsOf } from "./structure.ts";

/** The $refs written in one part of a document: where the good ones lead, and what is wrong with the others. */
interface Links {
  targets: Located[];
  faults: Finding[];
}

/** The warning for a bad $ref that no tool's input needs. */
export function asUnusedBadRef({ pointer, message }: Finding): Finding {
  return { ...finding("UNUSED_BAD_REF", [], message), pointer };
}

/** Finds the bad $refs that an operation reaches, by any route. Each part of the document is walked once. */
export class UnresolvedRefs {
  readonly #linksByPart = new Map<unknown, Links>();

  constructor(readonly root: Located) {}

  reachedFrom(starts: Located[]): Finding[] {
    const reached = new Map(starts.map((start) => [start.value, start]));
    const faults: Finding[] = [];
    for (const part of reached.values()) {
      const links = this.#linksByPart.get(part.value) ?? this.#collect(part, { targets: [], faults: [] });
      this.#linksByPart.set(part.value, links);
      for (const fault of links.faults) faults.push(fault);
      for (const target of links.targets) reached.set(target.value, target);
    }
    return faults;
  }

  #collect(node: Located, links: Links): Links {
    const ref = refOf(node.value);
    if (ref !== undefined && resolveRefs(this.root, node, links.faults)) {
      links.targets.push(targetOfRef(this.root, ref) as Located);
    }
    for (const [keys] of partsOf(node.value)) this.#collect(keys.reduce(childOf, node), links);
    return links;
  }
}
