import { join } from "node:path";
import { playTeamStory } from "../../scripts/driver/team_story.ts";
import { cliJson, program, scratch } from "./program.ts";

export const HOSTILE = `</script><img src=x onerror=alert(1)><!--[a](b)\` \u202e`;

/** The command's result, with the file's text and the record that is in it. */
export async function reportOf(...args) {
  const result = await cliJson("report", "--out", join(scratch(), "report.html"), ...args);
  const html = Deno.readTextFileSync(result.path);
  return { ...result, html, record: JSON.parse(/id="record">(.*?)<\/script>/s.exec(html)[1]) };
}

export async function teamWorkspace(where = ["--workspace", scratch()], say = (text) => text) {
  const project = join(scratch(), "shop");
  await playTeamStory({ program: program(), where, project, say });
  return { where, project };
}
