export interface Instruction {
  /** In upper case. That of an ONBUILD is the keyword of the instruction that it holds. */
  keyword: string;
  /** With their quotes. */
  words: string[];
}

const WORD = /(?:[^\s"'\\]|\\.|"(?:[^"\\]|\\.)*"|'[^']*'|["'\\])+/g;
const HEREDOC_OPENER = /^\d*<<(-?)([^<]+)$/;
const TAKES_HEREDOCS = new Set(["RUN", "COPY", "ADD"]);

export function unquoted(word: string): string {
  return word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2");
}

/** Parser directives count only in an unbroken run at the top of the file. */
function escapeCharacterOf(lines: string[]): string {
  for (const line of lines) {
    const [, key, value] = /^\s*#\s*(syntax|escape|check)\s*=\s*(\S+)/i.exec(line) ?? [];
    if (!key) break;
    if (key.toLowerCase() === "escape" && value === "`") return value;
  }
  return "\\";
}

/** Takes one instruction's lines, and joins them. Comments and empty lines may stand between them. */
function takeLogicalLine(lines: Iterator<string>, escape: string): string | undefined {
  let joined: string | undefined;
  for (let next = lines.next(); !next.done; next = lines.next()) {
    const line = next.value.trimEnd();
    if (line === "" || line.trimStart().startsWith("#")) continue;
    const isContinued = line.endsWith(escape) && !line.endsWith(escape + escape);
    joined = (joined ?? "") + (isContinued ? line.slice(0, -1) : line);
    if (!isContinued) break;
  }
  return joined;
}

/** The lines of a here-document are data. After `<<-`, its last line may be indented with tabs. */
function skipHeredoc(lines: Iterator<string>, opener: string): void {
  const [, dash, written] = HEREDOC_OPENER.exec(opener) ?? [];
  if (!written) return;
  const delimiter = unquoted(written).replaceAll("\\", "");
  for (let next = lines.next(); !next.done; next = lines.next()) {
    if ((dash ? next.value.replace(/^\t+/, "") : next.value) === delimiter) return;
  }
  throw new SyntaxError("unterminated here-document");
}

/** `<< EOF` opens a here-document too, unless it is a shift inside `$(( ))`. */
function heredocOpeners(words: string[]): string[] {
  let isArithmetic = false;
  return words.map((word, index) => {
    if (/\(\(|\)\)/.test(word)) isArithmetic = word.lastIndexOf("((") > word.lastIndexOf("))");
    return /^\d*<<-?$/.test(word) && !isArithmetic ? word + (words[index + 1] ?? "") : word;
  });
}

export function* instructionsOf(text: string): Generator<Instruction> {
  const allLines = text.split(/\r\n?|\n/);
  const escape = escapeCharacterOf(allLines);
  const lines = allLines.values();
  for (let line = takeLogicalLine(lines, escape); line !== undefined; line = takeLogicalLine(lines, escape)) {
    const [written = "", ...words] = line.replace(/^\s*ONBUILD\s/i, "").match(WORD) ?? [];
    const keyword = written.toUpperCase();
    if (TAKES_HEREDOCS.has(keyword)) heredocOpeners(words).forEach((word) => skipHeredoc(lines, word));
    yield { keyword, words };
  }
}
