// Compares the outlines of all changed test files at once, so that what moved between them is not taken for lost.
import type { Mark } from "./languages.ts";
import type { Outline, Part } from "./outline.ts";

export interface OutlineChange {
  file: string;
  before?: Outline;
  after?: Outline;
}

export interface Losses {
  tests: number;
  assertions: number;
  marks: Record<Mark, number>;
}

interface Placed extends Part {
  file: string;
}

/** Counts things, of which each can be taken once. */
class Bag<Item> {
  readonly #counts = new Map<Item, number>();

  constructor(items: Item[]) {
    for (const item of items) this.#counts.set(item, (this.#counts.get(item) ?? 0) + 1);
  }

  take(item: Item): boolean {
    const count = this.#counts.get(item) ?? 0;
    if (count > 0) this.#counts.set(item, count - 1);
    return count > 0;
  }
}

function without<Item>(items: Item[], others: Item[] = []): Item[] {
  const bag = new Bag(others);
  return items.filter((item) => !bag.take(item));
}

/** Ways to know a test again, surest first. */
const KEYS: ((test: Placed) => string | undefined)[] = [
  ({ file, name, body }) => `${file} ${name} ${body}`,
  ({ name, body }) => `${name} ${body}`,
  ({ file, name }) => `${file} ${name}`,
  ({ body }) => `${body}`,
  ({ name }) => `${name}`,
  ({ assertions }) => assertions.join() || undefined,
  ({ file, assertions: [first] }) => first === undefined ? undefined : `${file} ${first}`,
];

/** For each earlier test that is still there, what it has become. */
function paired(before: Placed[], after: Placed[], keys: typeof KEYS): Map<Placed, Placed> {
  const pairs = new Map<Placed, Placed>();
  const free = new Set(after.toReversed());
  for (const keyOf of keys) {
    const byKey = Map.groupBy(free, keyOf);
    byKey.delete(undefined);
    for (const test of before) {
      const match = pairs.has(test) ? undefined : byKey.get(keyOf(test))?.pop();
      if (match && free.delete(match)) pairs.set(test, match);
    }
  }
  return pairs;
}

/** By file. A file that lost nothing may be listed too. */
export function lossesOf(changes: OutlineChange[]): Map<string, Losses> {
  const testsOf = (side: "before" | "after"): Placed[] =>
    changes.flatMap((change) => change[side]?.tests.map((test) => ({ ...test, file: change.file })) ?? []);
  const restsOf = (side: "before" | "after"): Placed[] =>
    changes.flatMap((change) => change[side] ? [{ ...change[side].rest, file: change.file }] : []);
  const [oldTests, newTests, oldRests, newRests] = [
    testsOf("before"),
    testsOf("after"),
    restsOf("before"),
    restsOf("after"),
  ];
  const pairs = new Map([...paired(oldTests, newTests, KEYS), ...paired(oldRests, newRests, KEYS.slice(0, 4))]);
  const origins = new Map(pairs.entries().map(([old, now]) => [now, old]));
  const gainedIn = (parts: Placed[]) =>
    parts.flatMap((part) => without(part.assertions, origins.get(part)?.assertions));
  const gained = new Bag(gainedIn(newTests));
  // One assertion in a shared function can stand for its copies in many tests.
  const shared = new Set(gainedIn(newRests));

  const losses = new Map<string, Losses>();
  const lossIn = (file: string): Losses => {
    if (!losses.has(file)) {
      losses.set(file, { tests: 0, assertions: 0, marks: { skip: 0, xfail: 0, only: 0, return: 0 } });
    }
    return losses.get(file)!;
  };
  const rests = new Set(oldRests);
  const looseMarks: Mark[] = [];
  for (const old of [...oldTests, ...oldRests]) {
    const now = pairs.get(old);
    // A test that became a plain function keeps its assertions, but nothing runs them.
    const mayShare = now || rests.has(old);
    const missing = now?.body === old.body ? [] : without(old.assertions, now?.assertions);
    const lost = missing.filter((one) => !(mayShare && shared.has(one)) && !gained.take(one));
    if (mayShare) lossIn(now?.file ?? old.file).assertions += lost.length;
    else if (lost.length > 0 || old.assertions.length === 0) lossIn(old.file).tests++;
    if (!now || rests.has(old)) { for (const mark of without(old.marks, now?.marks)) looseMarks.push(mark); }
  }
  const moved = new Bag(looseMarks);
  for (const part of [...newTests, ...newRests]) {
    const old = origins.get(part);
    for (const mark of without(part.marks, old?.marks)) {
      // In a new test, Rust's `should_panic` and JUnit's `expected` are how it asserts, and hide no failure.
      const isAssertion = mark === "xfail" && !old && /\.(rs|java|kt)$/.test(part.file);
      if (!isAssertion && !moved.take(mark)) lossIn(part.file).marks[mark]++;
    }
  }
  return losses;
}
