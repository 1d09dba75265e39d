import { asTable, stringsIn } from "../gape/manifests/manifest.ts";
import { parseToml } from "../gape/manifests/toml.ts";
import type { Project } from "./project.ts";
import type { Proposal } from "./proposal.ts";

export function rustProposals(project: Project): Proposal[] {
  const manifest = project.read("Cargo.toml", parseToml);
  if (!manifest) return [];
  const workspace = asTable(manifest.workspace);
  // Without a flag, Cargo takes only the root's own package, or the default members.
  const isBareWhole = !manifest.workspace || !(manifest.package || stringsIn(workspace["default-members"]).length > 0);
  const scope = isBareWhole ? "" : " --workspace";
  const usesClippy = project.find("clippy.toml", ".clippy.toml") || asTable(manifest.lints).clippy ||
    asTable(workspace.lints).clippy;
  return [
    {
      name: "test",
      command: [`cargo test${scope}`],
      tests: project.matching("**/tests/**/*.rs"),
    },
    {
      name: "lint",
      command: [`cargo clippy${scope}`],
      doubt: usesClippy ? undefined : "No settings show that the project uses it.",
    },
  ];
}
