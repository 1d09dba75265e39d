// Text as a search compares it: without case, accents, or the marks that a keyboard or an editor swaps for others.

/** What Unicode does not take apart by itself. */
const PLAIN_FORMS = new Map(
  Object.entries({
    "'": "‘’‚‛′ʼ",
    '"': "“”„‟«»",
    "-": "‐‑‒–—―−",
    ss: "ß",
    ae: "æ",
    oe: "œ",
    o: "ø",
    l: "ł",
    d: "đ",
    i: "ı",
    σ: "ς",
  }).flatMap(([plain, others]) => [...others].map((other) => [other, plain])),
);
const OTHER_FORMS = new RegExp(`[${[...PLAIN_FORMS.keys()].join("")}]`, "g");

export function folded(text: string): string {
  return text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f]/g, "").normalize()
    .replace(OTHER_FORMS, (other) => PLAIN_FORMS.get(other) ?? other).replace(/\s+/g, " ");
}

/** The start and end in the text itself of each match of these folded terms, in order. */
export function placesOf(text: string, terms: string[]): [number, number][] {
  const whole = folded(text);
  const present = terms.filter((term) => whole.includes(term)).sort((a, b) => b.length - a.length);
  if (present.length === 0) return [];
  // Folding changes lengths, so each folded character keeps the span that it came from.
  const spans: [number, number][] = [];
  let plain = "";
  for (const { 0: piece, index } of text.matchAll(/\s+|.\p{M}*/gsu)) {
    plain += folded(piece);
    while (spans.length < plain.length) spans.push([index, index + piece.length]);
  }
  const pattern = new RegExp(present.map((term) => term.replace(/[^\w\s]/g, "\\$&")).join("|"), "g");
  return [...plain.matchAll(pattern)]
    .map(({ 0: match, index }) => [spans[index]?.[0] ?? 0, spans[index + match.length - 1]?.[1] ?? 0]);
}
