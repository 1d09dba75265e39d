import * as z from "zod";
import { readSecret } from "../../config/secrets.ts";
import { checkState } from "../../config/state_directory.ts";
import { searchNotes } from "../../domain/knowledge/search.ts";
import { reportedRefusal } from "../../platform/internal_errors.ts";
import { VERSION } from "../../platform/program.ts";
import { asRefusal } from "../../platform/refusal.ts";
import { proveWritable, readFormatVersion } from "../../store/migrations.ts";
import { READS } from "../../tools/tool.ts";
import type { ToolContext } from "../context.ts";
import { governanceTool } from "./define_tool.ts";

const checkSchema = z.object({ ok: z.boolean(), detail: z.string() });

function checksFor({ store, setup }: ToolContext): Record<string, () => string | Promise<string>> {
  const keyFile = setup.settings.model?.api_key_file;
  return {
    state_privacy() {
      checkState(setup.root, setup.registration?.workspace_id);
      return "The state folder is private";
    },
    store_read: () => store.read(async (tx) => `Format ${await readFormatVersion(tx.db)}`),
    store_write: () => store.write(({ db }) => proveWritable(db)).then(() => "A write was committed"),
    search: () => store.read((tx) => searchNotes(tx, "packr health probe", {}, 1)).then(() => "The index answers"),
    ...(keyFile && { model_key: () => readSecret(keyFile) && "The key file is private" }),
  };
}

export const healthCheck = governanceTool({
  name: "health_check",
  description: "Test the store, search index and state's privacy.",
  annotations: READS,
  input: {},
  output: {
    status: z.enum(["healthy", "degraded"]),
    version: z.string(),
    checks: z.record(z.string(), checkSchema),
    program_verified_at_start: z.boolean(),
  },
  async run(_, call) {
    // A store that is down is for the checks to report; only a bad proof refuses the call.
    await call.anyone("read", () => Promise.resolve()).catch((error: unknown) => {
      if (asRefusal(error).code === "IDENTITY_PROOF_INVALID") throw error;
    });
    const checks: Record<string, z.output<typeof checkSchema>> = {};
    for (const [name, check] of Object.entries(checksFor(call.context))) {
      try {
        checks[name] = { ok: true, detail: await check() };
      } catch (error) {
        const { code, message, next_action } = reportedRefusal(error, `health check ${name}`).body();
        checks[name] = { ok: false, detail: `${code}: ${message}. ${next_action}` };
      }
    }
    const status = Object.values(checks).every(({ ok }) => ok) ? "healthy" as const : "degraded" as const;
    return { status, version: VERSION, checks, program_verified_at_start: call.context.release !== undefined };
  },
});
