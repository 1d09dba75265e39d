// Whatever an agent wrote is code in Markdown: as prose it could hold links, mention people or close issues, and no
// escape stops the last two.

/** Longer than any run of backticks in the text, so that the text cannot end it. */
function fenceFor(text: string, least: number): string {
  return "`".repeat(Math.max(least, ...(text.match(/`+/g) ?? []).map(({ length }) => length + 1)));
}

export function span(text: string): string {
  const [line, fence] = [text.replace(/\s+/g, " ").trim(), fenceFor(text, 1)];
  return fence.length > 1 ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}

export function block(text: string): string {
  const fence = fenceFor(text, 3);
  return `${fence}text\n${text.replace(/\r\n?/g, "\n")}\n${fence}`;
}
