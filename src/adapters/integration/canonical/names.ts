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
