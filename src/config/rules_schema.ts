// The shape of packr.jsonc, in which a project names its checks and the commands that must run only once.
import * as z from "zod";

const MAX_RULES = 50;
const MAX_SPELLINGS = 20;
const MAX_PATTERNS = 200;
const MAX_TEXT_CHARS = 1000;

const USE_SLASHES = "write / between folders, on Windows too";

const text = z.string().trim().min(1, "must not be blank").max(MAX_TEXT_CHARS)
  // JSON reads the \t of src\tests as a tab.
  .refine((value) => !/\p{Cc}/u.test(value), `must be one line, with no tab or control character; ${USE_SLASHES}`)
  .refine((value) => !/[\u00a0\u200b\u202f]/.test(value), "holds a no-break or zero-width space: type a plain one");

const NAME_RULE = "a name is up to 40 letters, digits and _ . : -, and starts with a letter or digit";

const name = z.string().regex(/^[\p{L}\p{N}][\p{L}\p{N}_.:-]{0,39}$/u, NAME_RULE);

// A command is read as bash reads it, which would drop the backslashes of a Windows path.
const command = text.refine((value) => !/\\\w/.test(value.replace(/'[^']*'|"[^"]*"/g, "")), USE_SLASHES);

const NOT_WORDS = 'a list holds whole commands, not the words of one: write "npm test", not ["npm", "test"]';

const commands = z.union(
  [command, z.array(command).min(1).max(MAX_SPELLINGS)],
  `must be a command, or a list of 1 to ${MAX_SPELLINGS} spellings of it`,
).refine((value) => typeof value === "string" || !value.some((entry) => entry.startsWith("-")), {
  error: NOT_WORDS,
  abort: true,
});

/** In ["cargo", "test"], a bare `cargo` would count as a pass. One program, or scripts alone, are real spellings. */
function looksLikeWords(value: string | string[]): boolean {
  const entries = [value].flat();
  const programs = new Set(entries.map((entry) => entry.replace(/^.*\/|\.(bat|cmd|exe|ps1|sh)$/g, "")));
  const areScripts = entries.every((entry) => entry.startsWith("./"));
  return programs.size > 1 && !areScripts && entries.every((entry) => !entry.includes(" "));
}

const pattern = text
  .refine(
    (value) => !/(^!?|\/)\.\.?(\/|$)|^!?([A-Za-z]:|~)\//.test(value),
    "a pattern starts at the project's root: write src/** or /src, with no ./, ../ or drive",
  )
  .refine((value) => !/\\[\w*]/.test(value.replaceAll("\\\\", "")), USE_SLASHES)
  .refine(
    // An overlong text is refused already, and this test would take minutes over it.
    (value) => value.length > MAX_TEXT_CHARS || !/\{.*,.*\}|\(.*\|.*\)|, /.test(value),
    'patterns are those of .gitignore, which has no {a,b}, (a|b) or "a, b": give one for each',
  )
  .refine((value) => !value.startsWith("#"), "must be a pattern, and not a comment");

const patterns = z.array(pattern).min(1).max(MAX_PATTERNS).refine(
  (values) => values.length === 0 || values.some((value) => !value.startsWith("!")),
  'only leaves files out, so it matches none: put "*" first',
);

const reportPath = text
  .transform((value) => value.replaceAll("\\", "/").replace(/^(\.\/)+/, ""))
  .refine(
    (value) => !/^([/~$%]|[A-Za-z]:)|(^|\/)\.\.(\/|$)/.test(value),
    "must lie inside the project: give a relative path",
  )
  .refine(
    (value) => !/\*.*\//.test(value) && /\.xml$/i.test(value),
    "must name an .xml file; only its name may hold a *",
  )
  // Reports do not count among a project's files, so this would hide an edit to pom.xml.
  .refine((value) => !value.startsWith("*"), "would match the project's own files: name the reports' folder");

/** One of a few words, in any letter case. */
function choice<const Word extends string>(...words: [Word, ...Word[]]): z.ZodType<Word> {
  return z.preprocess((value) => typeof value === "string" ? value.trim().toLowerCase() : value, z.enum(words));
}

const check = z.strictObject({
  command: commands.refine((value) => !looksLikeWords(value), NOT_WORDS).describe(
    "The command, or several that each do the whole job. It is never run by packr",
  ),
  files: patterns.optional().describe("The files that its result depends on; by default all that Git would not ignore"),
  tests: patterns.optional().describe("Test files: a person is told when one changed during the session that passed"),
  report: reportPath.optional().describe("The JUnit XML file that the command writes"),
});

const once = z.strictObject({
  command: commands.optional().describe("The leading words of a command, or several such"),
  tool: text.regex(/^[^/]+\/.+$/, "must be SERVER/TOOL").optional().describe(
    "Another MCP server's tool, as SERVER/TOOL",
  ),
  unless: z.array(text).max(MAX_SPELLINGS).optional().describe("A call that has one of these words is not guarded"),
  per: choice("arguments", "files").default("arguments")
    .describe("Once for these arguments (the default), or once for them on each content of the project"),
  files: patterns.optional().describe("With per files: the files that count"),
  per_folder: z.boolean().optional().describe("Count each folder that it runs in apart"),
  requires: z.array(name).max(MAX_RULES).optional().describe("Checks that must have passed on the present files"),
  retry_failed: z.boolean().default(false).describe("Allow it again after it failed"),
}).superRefine((rule, context) => {
  const refuse = (key: string, message: string): void => context.addIssue({ code: "custom", path: [key], message });
  if ((rule.command === undefined) === (rule.tool === undefined)) refuse("command", "give either command or tool");
  if (rule.files && rule.per !== "files") refuse("files", 'has an effect only with "per": "files"');
});

function named<Rule extends z.ZodType>(rule: Rule): z.ZodType<Record<string, z.output<Rule>>> {
  return z.record(name, rule, { error: ({ code }) => code === "invalid_key" ? NAME_RULE : undefined }).refine(
    (rules) => Object.keys(rules).length <= MAX_RULES,
    `holds over ${MAX_RULES} entries`,
  )
    .default({});
}

export const rulesSchema = z.strictObject({
  $schema: z.string().optional(),
  checks: named(check).describe("Commands whose passing, on the present files, shows that work is done"),
  on_stop: choice("block", "claims", "warn", "off").default("block")
    .describe(
      "When a turn changed files and a check has not passed: send the agent back once (block, the default), do so only if it claims that the tests pass (claims), or only tell the person (warn)",
    ),
  wrappers: z.array(command).max(MAX_RULES).refine((value) => !value.some((entry) => entry.startsWith("-")), NOT_WORDS)
    .optional().describe("The leading words of programs that run a command and keep its exit code"),
  once: named(once).describe("Commands and tools that must never run twice by accident"),
}).superRefine(({ checks, once }, context) => {
  for (const [rule, { requires = [] }] of Object.entries(once)) {
    for (const missing of requires.filter((required) => !Object.hasOwn(checks, required))) {
      context.addIssue({ code: "custom", path: ["once", rule, "requires"], message: `there is no check "${missing}"` });
    }
  }
});

export type DeclaredRules = z.output<typeof rulesSchema>;
