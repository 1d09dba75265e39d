import { posix } from "node:path";
import { readGoWork } from "../gape/manifests/go_mod.ts";
import { SCRIPT_FILES } from "../scripts/bodies.ts";
import type { Project } from "./project.ts";
import { NOT_INSTALLED, type Proposal, testsIfAny } from "./proposal.ts";

/** `./...` stops at the edge of a module, so each module of a workspace is named. */
function packagesOf(project: Project): string {
  const folders = project.read("go.work", readGoWork) ?? ["."];
  const patterns = folders.map((folder) => `./${posix.join(folder, "...")}`);
  return patterns.map((pattern) => /^[\w./-]+$/.test(pattern) ? pattern : `'${pattern.replaceAll("'", "'\\''")}'`).join(
    " ",
  );
}

export function goProposals(project: Project): Proposal[] {
  if (!project.find("go.mod", "go.work")) return [];
  const packages = packagesOf(project);
  const isInstalled = [...SCRIPT_FILES.mise, ".tool-versions", "flake.nix", "devbox.json"]
    .some((path) => project.textIfSound(path).includes("golangci-lint"));
  const lint = project.names.some((name) => /^\.golangci\.(ya?ml|toml|json)$/.test(name))
    ? {
      command: [project.find("go.work") ? `golangci-lint run ${packages}` : "golangci-lint run"],
      doubt: isInstalled ? undefined : NOT_INSTALLED,
    }
    : { command: [`go vet ${packages}`], doubt: "Nothing shows that the project uses it." };
  return [
    testsIfAny([`go test ${packages}`], project.matching("*_test.go")),
    { name: "lint", ...lint },
  ];
}
