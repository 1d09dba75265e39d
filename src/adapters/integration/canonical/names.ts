/**
 * Takes `wanted`, or else its first free numbered form, and adds it to `taken`. Two names count as the same when
 * `keyOf` gives the same for both.
 */
export function claimName(taken: Set<string>, wanted: string, keyOf: (name: string) => string = String): string {
  let name = wanted;
  for (let number = 2; taken.has(keyOf(name)); number++) name = `${wanted}_${number}`;
  taken.add(keyOf(name));
  return name;
}

/** Safe as a file name, a tool name and a part of a URI. */
export function slug(text: string, maxChars: number): string {
  return text.replace(/[^A-Za-z0-9_-]+/g, "_").slice(0, maxChars).replace(/^_+|_+$/g, "") || "unnamed";
}

/** Claude hosts refuse a tool, or the whole request, for one argument with any other name. */
export function isPortableArgumentName(name: string): boolean {
  return /^[A-Za-z0-9_.-]{1,64}$/.test(name);
}

/** Leaves room for a number. */
const MAX_REWRITTEN_NAME_CHARS = 58;

/** A distinct, portable argument name for each name on the wire. One that is portable as it stands has first claim. */
export function argumentNamesFor(wireNames: string[]): string[] {
  const taken = new Set(wireNames.filter(isPortableArgumentName));
  const unclaimed = new Set(taken);
  return wireNames.map((name) => {
    if (unclaimed.delete(name)) return name;
    if (isPortableArgumentName(name)) return claimName(taken, name.slice(0, MAX_REWRITTEN_NAME_CHARS));
    const withoutAccents = name.normalize("NFKD").replace(/\p{M}/gu, "");
    return claimName(taken, slug(withoutAccents, MAX_REWRITTEN_NAME_CHARS));
  });
}
