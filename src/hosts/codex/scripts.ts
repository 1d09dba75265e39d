// Codex's default model calls tools from scripts. The transcript then holds a script's source and what it printed, but
// neither what it typed into a command nor the calls that were refused. A script can print or throw any words, so these
// two things are judged from its source, which is read here and never run.
import { parseJson } from "../../platform/json.ts";

const STRING = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\$]|\\.|\$(?!\{))*`/s;
const STRING_OR_COMMENT = new RegExp(`${STRING.source}|//[^\\n\\r\\u2028\\u2029]*`, "gs");
const ESCAPES: Record<string, string> = { "\\'": "'", "\\`": "`", "\\$": "$", '"': '\\"', "\n": "\\n", "\t": "\\t" };

/** A script in which each string is replaced by `#` and its place in `strings`, and comments are left out. */
interface Outline {
  code: string;
  /** Undefined for a string with an escape that JSON lacks. */
  strings: (string | undefined)[];
}

export interface ScriptCall {
  tool: string;
  /** Those arguments that are strings, numbers, booleans or null. */
  args: Record<string, unknown>;
}

function outlineOf(source: string): Outline {
  const strings: Outline["strings"] = [];
  const code = source.replace(STRING_OR_COMMENT, (literal) => {
    if (literal.startsWith("//")) return "";
    const value = parseJson(`"${literal.slice(1, -1).replace(/\\.|["\n\t]/gs, (piece) => ESCAPES[piece] ?? piece)}"`);
    return `#${strings.push(typeof value === "string" ? value : undefined) - 1}`;
  });
  return { code, strings };
}

/** The members of an object with no object inside it. A value that is computed, or cannot be read, is undefined. */
function membersOf(body: string, { strings }: Outline): Map<unknown, unknown> {
  const read = (word: string): unknown => /^#\d+$/.test(word) ? strings[Number(word.slice(1))] : parseJson(word);
  const members = body.split(",").filter((member) => member.trim() !== "").map((member): [unknown, unknown] => {
    const [key = "", ...value] = member.split(":").map((word) => word.trim());
    return [/^\w+$/.test(key) ? key : read(key), read(value.join(":"))];
  });
  return new Map(members);
}

/** False only if the source shows that the script types no Ctrl-C into this process. */
export function maySendControlC(source: string, processId: unknown): boolean {
  const outline = outlineOf(source);
  if (/\btools\s*\[/.test(outline.code)) return true;
  return [...outline.code.matchAll(/write_stdin(?:\s*\(\s*\{([^{}]*)\}\s*\))?/g)].some(([, body]) => {
    if (body === undefined) return true;
    const args = membersOf(body, outline);
    // A spread or a computed name may give any argument.
    if (args.has(undefined)) return true;
    const [session, chars] = [args.get("session_id"), args.has("chars") ? args.get("chars") : ""];
    if (typeof session === "number" && String(session) !== processId) return false;
    return typeof chars !== "string" || chars.includes("\x03");
  });
}

const VALUE = String.raw`(?:#\d+|-?\d+|true|false|null)`;
const MEMBER = String.raw`(?:\w+|#\d+):(?:${VALUE}|\[(?:${VALUE},?)*\])`;
const CALL = String.raw`await tools\.\w+\((?:#\d+|\{(?:${MEMBER}(?:,|(?=\})))*\})?\)`;
const PRINTED = String.raw`(?:${CALL}|\(${CALL}\)\.\w+|(?<used>\w+)(?:\.\w+)?)`;

/** A statement that calls a tool with literal arguments, or prints a result. Only the tool can make it throw. */
const PLAIN_STATEMENT = new RegExp(
  String.raw`^(?:(?:(?:const|let) (?<named>\w+)=)?${CALL}|text\((?:JSON\.stringify\()?${PRINTED}\)?\))$`,
);

/** The calls of a script that only makes calls in turn and prints results. Undefined for any other script. */
function plainCalls(source: string): ScriptCall[] | undefined {
  const outline = outlineOf(source);
  const code = outline.code.replace(/\s+/g, (space) => space.includes("\n") ? "\n" : " ")
    .replace(/\s(?=[,:=.)\]}])/g, "").replace(/(?<=[,:=([{])\s/g, "");
  const names = new Set<string>();
  for (const statement of code.split(/[;\n]/).map((text) => text.trim()).filter(Boolean)) {
    const found = PLAIN_STATEMENT.exec(statement);
    const { named, used } = found?.groups ?? {};
    if (!found || (used && !names.has(used))) return undefined;
    if (named) names.add(named);
  }
  return [...code.matchAll(/await tools\.(\w+)\((?:\{([^}]*)\})?/g)].map(([, tool = "", body = ""]) => {
    // No argument that matters here is a list, and its commas would be taken for the object's.
    const members = [...membersOf(body.replace(/\[[^\]]*\]/g, "[]"), outline)];
    return { tool, args: Object.fromEntries(members) };
  });
}

/**
 * For a script that failed with the words of a refusal: a call that certainly did not run. In a plain script those
 * words are the host's, and the last call was either refused or never reached. Which earlier calls ran is not known, so
 * there is no answer if one of them could be taken for the last.
 */
export function callThatNeverRan(source: string): ScriptCall | undefined {
  const calls = plainCalls(source) ?? [];
  const last = calls.pop();
  if (!last) return undefined;
  const mayBeSame = ({ tool, args: { cmd } }: ScriptCall): boolean =>
    tool === last.tool && (tool !== "exec_command" || cmd === undefined || cmd === last.args.cmd);
  return calls.some(mayBeSame) ? undefined : last;
}

/** True only if the source shows that the script runs this line, and asks to leave the sandbox each time. */
export function asksToLeaveSandbox(source: string, line: unknown): boolean {
  const commands = (plainCalls(source) ?? []).filter(({ tool }) => tool === "exec_command");
  const alike = commands.filter(({ args: { cmd } }) => cmd === undefined || cmd === line);
  return alike.length > 0 && alike.every(({ args }) => args.sandbox_permissions === "require_escalated");
}
