import { decodeText } from "../../../platform/text.ts";
import { type Instruction, instructionsOf, unquoted } from "./dockerfile_syntax.ts";
import { imageDependency } from "./image.ts";
import type { Manifest, Requirement } from "./manifest.ts";
import { expandShellVariables } from "./variables.ts";

/** The images or stages that `COPY --from` and `RUN --mount` take files from. */
function fileSourcesOf({ keyword, words }: Instruction): string[] {
  if (keyword !== "COPY" && keyword !== "RUN") return [];
  const flags = words.slice(0, Math.max(0, words.findIndex((word) => !word.startsWith("--"))));
  return flags.flatMap((flag) => /^--(?:mount=(?:.*,)?)?from=([^,]+)/.exec(unquoted(flag))?.[1] ?? []);
}

/** `build-${TARGETARCH}` picks one of several stages, if some stage's name begins that way. */
function namesStage(reference: string, stages: Set<string>): boolean {
  const [fixedStart = "", ...afterVariables] = reference.toLowerCase().split("$");
  if (afterVariables.length === 0) return stages.has(fixedStart);
  const hasRegistryOrTag = /[:/@]/.test(reference.replace(/\$\{[^${}]*\}/g, ""));
  return fixedStart !== "" && !hasRegistryOrTag && stages.values().some((stage) => stage.startsWith(fixedStart));
}

/** Inside a stage, an ARG with no value takes the one that it was given before the first FROM. */
function declareArguments(words: string[], variables: Map<string, string>, globals: Map<string, string>): void {
  for (const word of words) {
    const [, key, value] = /^(\w+)=(.*)/.exec(word) ?? [];
    if (key && value !== undefined) variables.set(key, expandShellVariables(unquoted(value), variables));
    const inherited = globals.get(word);
    if (inherited !== undefined) variables.set(word, inherited);
  }
}

export function readDockerfile(bytes: Uint8Array): Manifest {
  // A stage, or the empty image, is no dependency.
  const stages = new Set(["scratch"]);
  // Only an ARG before the first FROM can be used in a FROM.
  const globals = new Map<string, string>();
  let variables = globals;
  const requirements: Requirement[] = [];
  const fileSources: string[] = [];
  for (const instruction of instructionsOf(decodeText(bytes))) {
    const { keyword, words } = instruction;
    if (keyword === "ARG") declareArguments(words, variables, globals);
    fileSources.push(...fileSourcesOf(instruction).map((written) => expandShellVariables(written, variables)));
    if (keyword !== "FROM") continue;
    const [written, , stage] = words.filter((word) => !word.startsWith("--"));
    if (!written) throw new SyntaxError("FROM names no image");
    const image = expandShellVariables(unquoted(written), globals);
    if (!namesStage(image, stages)) requirements.push(imageDependency(image, "base"));
    if (stage) stages.add(stage.toLowerCase());
    variables = new Map();
  }
  // Files may come from a later stage too, or from a stage by its number.
  const images = fileSources.filter((one) => !/^\d+$/.test(one) && !namesStage(one, stages));
  requirements.push(...images.map((image) => imageDependency(image, "files")));
  return { runtime: "container", ecosystem: "oci", requirements };
}
