// The report's page has a script of its own, for the browser. The program carries it as text.
import { runTool } from "../project.ts";

/** The function that src/report/document.ts declares and calls. */
const GETTER = "bundledPageScript";

export const PAGE_BUNDLING = ["bundle", "--frozen", "--platform=browser", "--format=iife", "src/report/page/main.tsx"];

/** Defines the getter in a file that calls it. It goes last, so that the file's source map stays true. */
export async function withPageScript(code: string): Promise<string> {
  if (!code.includes(`${GETTER}(`)) return code;
  const script = await runTool(Deno.execPath(), [...PAGE_BUNDLING, "--minify"]);
  if (/<\/script|<!--/i.test(script)) throw new Error("The page's script holds text that would end its element");
  return `${code}\nfunction ${GETTER}(){return ${JSON.stringify(script)}}\n`;
}
