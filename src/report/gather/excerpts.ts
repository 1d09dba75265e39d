import type { Excerpt } from "../model.ts";

/** Picks up to `limit` items: the urgent ones first, then the latest. It holds at most twice that many in memory. */
export async function urgentThenLatest<Item>(
  all: AsyncIterable<Item>,
  limit: number,
  timeOf: (item: Item) => number,
  isUrgent: (item: Item) => boolean = () => false,
): Promise<Excerpt<Item>> {
  const best = (items: Item[]): Item[] =>
    items.sort((a, b) => Number(isUrgent(b)) - Number(isUrgent(a)) || timeOf(b) - timeOf(a)).slice(0, limit);
  let held: Item[] = [];
  let total = 0;
  for await (const item of all) {
    total++;
    held.push(item);
    if (held.length === 2 * limit) held = best(held);
  }
  return { items: best(held), total };
}

/** Describes the items one at a time, because their queries share a transaction. */
export async function mapExcerpt<Item, Description>(
  { items, total }: Excerpt<Item>,
  describe: (item: Item) => Description | Promise<Description>,
): Promise<Excerpt<Description>> {
  return { items: await Array.fromAsync(items, describe), total };
}
