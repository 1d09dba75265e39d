import { decodeText } from "../../../platform/text.ts";
import { imageDependency } from "./image.ts";
import type { Manifest, Requirement } from "./manifest.ts";

export function readDockerfile(bytes: Uint8Array): Manifest {
  const withoutComments = decodeText(bytes).replace(/^[ \t]*#.*\r?\n/gm, "");
  const lines = withoutComments.replace(/\\[ \t]*\r?\n/g, " ").split(/\r\n?|\n/);
  // A FROM that names an earlier stage, or the empty image, is no dependency.
  const stages = new Set(["scratch"]);
  const defaults = new Map<string, string>();
  const requirements: Requirement[] = [];
  // Only an ARG before the first FROM can be used in a FROM.
  let inPreamble = true;
  for (const line of lines) {
    const [, key, value] = /^\s*ARG\s+(\w+)=["']?([^\s"']+)/i.exec(line) ?? [];
    if (inPreamble && key && value) defaults.set(key, value);
    const [, written, stage] = /^\s*FROM\s+(?:--\S+\s+)*(\S+)(?:\s+AS\s+(\S+))?\s*$/i.exec(line) ?? [];
    if (!written) continue;
    inPreamble = false;
    const image = written.replace(
      /\$\{(\w+)\}|\$(\w+)/g,
      (whole, braced?: string, bare?: string) => defaults.get(braced ?? bare ?? "") ?? whole,
    );
    if (!stages.has(image.toLowerCase())) requirements.push(imageDependency(image, "base"));
    if (stage) stages.add(stage.toLowerCase());
  }
  return { runtime: "container", ecosystem: "oci", requirements };
}
