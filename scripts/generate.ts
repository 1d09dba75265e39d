import { dirname, join } from "node:path";
import { generatedFiles } from "./generate/files.ts";
import { PROJECT_ROOT } from "./project.ts";

for (const [path, content] of Object.entries(generatedFiles())) {
  Deno.mkdirSync(dirname(join(PROJECT_ROOT, path)), { recursive: true });
  Deno.writeTextFileSync(join(PROJECT_ROOT, path), content);
  console.log(`wrote ${path}`);
}
