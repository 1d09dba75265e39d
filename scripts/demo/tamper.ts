import type { Launch } from "../../src/platform/program.ts";
import { runToEnd } from "../driver/command.ts";
import type { Site } from "../driver/site.ts";
import { heading, show } from "./narration.ts";

export async function tamperStory(site: Site, descriptor: Launch): Promise<void> {
  heading("Self-verification");
  Deno.writeTextFileSync(site.program, " ", { append: true });
  const { code, stderr } = await runToEnd(descriptor);
  show(
    `One byte is added to the program; it exits with ${code}`,
    stderr.split(":")[0],
    "CATALOG_IDENTITY_OR_ALLOWLIST_DENY",
  );
}
