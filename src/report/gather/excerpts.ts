import type { Excerpt } from "../model.ts";

/** The urgent ones and then the latest, without ever holding more than twice the limit. */
export async function foremost<Item>(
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
    if (held.push(item) === 2 * limit) held = best(held);
  }
  return { items: best(held), total };
}

/** One at a time, because they share a transaction. */
export async function described<Item, Description>(
  { items, total }: Excerpt<Item>,
  describe: (item: Item) => Description | Promise<Description>,
): Promise<Excerpt<Description>> {
  return { items: await Array.fromAsync(items, describe), total };
}
