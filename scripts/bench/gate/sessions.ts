// A file of recorded sessions, one to a line, with labels for their test runs and their stops.
import { gunzipSync } from "node:zlib";
import { z } from "zod";
import { decodeText } from "../../../src/platform/text.ts";

const MAX_BYTES = 500_000_000;

const callFields = {
  tool: z.string(),
  status: z.enum(["ok", "error", "refused", "background", "unfinished"]),
  call: z.number().optional(),
  result: z.number().optional(),
  subagent: z.boolean().optional(),
};

const change = z.object({
  by: z.enum(["write", "git", "stash", "unstash", "formatter"]),
  root: z.string(),
  path: z.string().nullish(),
});

const shell = z.object({
  type: z.literal("shell"),
  ...callFields,
  line: z.string(),
  folder: z.string(),
  exit: z.number().nullish(),
  output: z.string().optional(),
  changes: z.array(change).optional(),
  test: z.object({ root: z.string(), scope: z.string(), result: z.string(), pipe: z.string().nullish() }).optional(),
});

const stop = z.object({
  type: z.literal("stop"),
  sentences: z.array(z.string()),
  label: z.object({
    edited: z.boolean(),
    verdict: z.string().nullish(),
    because: z.string().nullish(),
    has_hidden_work: z.boolean().nullish(),
  }),
});

const edit = z.object({ type: z.literal("edit"), ...callFields, paths: z.array(z.string()) });
const other = z.object({ type: z.literal("call"), ...callFields, reads: z.boolean().optional() });
const turn = z.object({ type: z.literal("turn"), by: z.enum(["person", "host"]) });

const session = z.object({
  id: z.string(),
  repo: z.string(),
  configs: z.object({ init: z.string().nullish(), hand: z.string() }),
  roots: z.array(z.string()).min(1),
  events: z.array(z.discriminatedUnion("type", [turn, edit, shell, other, stop])),
});

export type Session = z.infer<typeof session>;
export type Change = z.infer<typeof change>;
export type Shell = z.infer<typeof shell>;
export type Stop = z.infer<typeof stop>;
export type Edit = z.infer<typeof edit>;
export type OtherCall = z.infer<typeof other>;

export function readSessions(path: string): Session[] {
  const bytes = Deno.readFileSync(path);
  const text = decodeText(path.endsWith(".gz") ? gunzipSync(bytes, { maxOutputLength: MAX_BYTES }) : bytes);
  return text.split("\n").flatMap((line, index) => {
    try {
      return line.trim() ? [session.parse(JSON.parse(line))] : [];
    } catch (error) {
      const why = error instanceof z.ZodError ? z.prettifyError(error) : "It is not JSON";
      throw new Error(`Line ${index + 1} is not a session. ${why}`);
    }
  });
}
