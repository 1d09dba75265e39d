// The report with its indexes. Each is built when it is first needed, so that a large file opens at once.
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { isLink, type Item, keyOf, type Kind, KINDS, type Link, type Report, valuesIn } from "../model.ts";

export interface Listed extends Item {
  kind: Kind;
}

export class Contents {
  readonly all: Listed[];
  readonly #byKey: Map<string, Listed>;
  #mentions?: Map<string, Set<Listed>>;

  constructor(readonly report: Report) {
    this.all = KINDS.flatMap((kind) => report.sections[kind].items.map((item) => ({ ...item, kind })));
    this.#byKey = new Map(this.all.map((item) => [keyOf(item), item]));
  }

  find(link: Pick<Link, "kind" | "id">): Listed | undefined {
    return this.#byKey.get(keyOf(link));
  }

  of(kind: Kind): Listed[] {
    return this.all.filter((item) => item.kind === kind);
  }

  /** The other things that link to this one, such as the work in which an agent took part. */
  mentioning(item: Listed): Listed[] {
    this.#mentions ??= this.#indexMentions();
    return [...this.#mentions.get(keyOf(item)) ?? []].filter((other) => other !== item);
  }

  #indexMentions(): Map<string, Set<Listed>> {
    const mentions = new Map<string, Set<Listed>>();
    for (const item of this.all) {
      for (const key of valuesIn(item).filter(isLink).map(keyOf)) {
        mentions.set(key, (mentions.get(key) ?? new Set<Listed>()).add(item));
      }
    }
    return mentions;
  }
}

export const ContentsContext = createContext<Contents | undefined>(undefined);

export function useContents(): Contents {
  return useContext(ContentsContext) as Contents;
}
