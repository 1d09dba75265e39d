/** One item per key, in code-unit order: a locale's order would differ between machines. */
export function distinctSorted<Item>(items: Iterable<Item>, keyOf: (item: Item) => string = JSON.stringify): Item[] {
  const byKey = new Map(Array.from(items, (item) => [keyOf(item), item]));
  return [...byKey.keys()].sort().map((key) => byKey.get(key) as Item);
}
