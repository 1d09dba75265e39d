import { eastAsianWidth } from "get-east-asian-width";

const TONES = { good: 32, warning: 33, bad: 31, strong: 1, faint: 2 } as const;

export type Tone = keyof typeof TONES;

// Printing spells out every escape character, so that stored text cannot drive a terminal. Our own colours get past
// that by a mark which is new in each process, and so is in no stored text.
const MARK = `\ue000${Math.random().toString(36).slice(2)}`;
const MARKED_CODE = new RegExp(`${MARK}\\[(\\d+)m`, "g");

/** Marks text for `print` or `warn`, which colour it on a terminal and leave it plain elsewhere. Cut text first. */
export function styled(tone: Tone, text: string): string {
  return text && `${MARK}[${TONES[tone]}m${text}${MARK}[0m`;
}

/** Turns the marks of `styled` into colours, or drops them. */
export function forStream(text: string, stream: { isTerminal(): boolean }): string {
  return text.replace(
    MARKED_CODE,
    (_, code) => stream.isTerminal() && !Deno.noColor && Deno.env.get("TERM") !== "dumb" ? `\x1b[${code}m` : "",
  );
}

// The string-width package does this too, but builds its segmenter and emoji patterns as it loads, in every command.
function widthOfGrapheme(grapheme: string): number {
  if (/^[\p{Default_Ignorable_Code_Point}\p{Mark}]+$/u.test(grapheme)) return 0;
  return /\p{Emoji_Presentation}|\p{Emoji}\ufe0f/u.test(grapheme) ? 2 : eastAsianWidth(grapheme.codePointAt(0) ?? 0);
}

/** How many of a terminal's columns one line takes. */
export function widthOf(line: string): number {
  const plain = line.replace(MARKED_CODE, "");
  if (/^[ -~]*$/.test(plain)) return plain.length;
  return [...new Intl.Segmenter().segment(plain)].reduce((width, { segment }) => width + widthOfGrapheme(segment), 0);
}
