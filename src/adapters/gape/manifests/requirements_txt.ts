import { decodeText } from "../../../platform/text.ts";
import type { Manifest, Requirement } from "./manifest.ts";
import { pythonName, pythonRequirement } from "./python_requirement.ts";

function requirementsOn(line: string): Requirement[] {
  const withoutComment = line.replace(/(?:^|\s)#.*/, "").trim();
  // What is left without a leading `-e` and trailing options such as `--hash`: a path, a URL or a package.
  const target = withoutComment.replace(/^(?:-e|--editable)[\s=]+/, "").replace(/\s--.*/, "");
  const common = { ecosystem: "pypi", scope: "runtime" };
  if (target.startsWith(".")) return [{ ...common, name: target, version: "", path: target.replace(/\[.*/, "") }];
  if (!/^[\w+]+:\/\//.test(target)) return pythonRequirement(target, "runtime");
  const egg = /[#&]egg=([\w.-]+)/.exec(target)?.[1];
  return [{ ...common, name: egg ? pythonName(egg) : target, version: target, external: true }];
}

export function readRequirementsTxt(bytes: Uint8Array): Manifest {
  const lines = decodeText(bytes).replace(/\\\r?\n/g, " ").split(/\r\n?|\n/);
  return { runtime: "python", ecosystem: "pypi", requirements: lines.flatMap(requirementsOn) };
}
