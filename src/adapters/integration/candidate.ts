import { join } from "node:path";
import { sha256, sha256OfFile } from "../../platform/digest.ts";
import { filesBelow, statIfPresent } from "../../platform/files.ts";
import type { JsonObject } from "../../platform/json.ts";
import { writePrivateDirectory } from "../../platform/private_files.ts";
import { Refusal } from "../../platform/refusal.ts";
import { prettyJson } from "../../platform/text.ts";
import { assess, type Assessment, isForbidden } from "./analysis.ts";
import { claimName, slug } from "./canonical/names.ts";
import { isError } from "./document/findings.ts";
import type { Integration } from "./integration.ts";
import { reviewPage } from "./review_page.ts";
import { toolDefinition } from "./tool_definition.ts";
import { normalize } from "./views.ts";

const MANIFEST = "candidate.json";
const NAME_DIGEST_CHARS = 16;

/** With room for a number, this keeps a name within the 64 characters that model APIs allow. */
const MAX_TOOL_NAME_CHARS = 58;

const OUTDATED_ADVICE =
  "Another release prepared this, and read the request differently. For new tools, move the folder away and prepare again.";

interface Manifest {
  files: Record<string, string>;
  tool_count: number;
  canonical_digest: string;
}

type Status = JsonObject & { state: "NOT_PREPARED" | "PREPARED" | "MODIFIED"; candidate_path?: string };

/** A candidate folder is found by this prefix. Its name ends in its manifest's digest, which shows any later edit. */
function namePrefix({ request, requestDigest }: Integration): string {
  return `${slug(request.integration_id, 40)}-${requestDigest.slice(0, NAME_DIGEST_CHARS)}-`;
}

function digestIfPresent(path: string): string | undefined {
  return statIfPresent(path)?.isFile ? sha256OfFile(path) : undefined;
}

function checkCandidateFiles(folder: string): { modified_files: string[] } & Partial<Omit<Manifest, "files">> {
  const manifestPath = join(folder, MANIFEST);
  const expectedDigestStart = folder.slice(-NAME_DIGEST_CHARS);
  if (!digestIfPresent(manifestPath)?.startsWith(expectedDigestStart)) return { modified_files: [MANIFEST] };
  const { files, tool_count, canonical_digest } = JSON.parse(Deno.readTextFileSync(manifestPath)) as Manifest;
  const names = [...new Set([...Object.keys(files), ...filesBelow(folder)])].filter((name) => name !== MANIFEST);
  return {
    modified_files: names.filter((name) => !files[name] || digestIfPresent(join(folder, name)) !== files[name]),
    tool_count,
    canonical_digest,
  };
}

export function candidateStatus(integration: Integration, stateDirectory: string): Status {
  const parent = join(stateDirectory, "candidates");
  const entry = statIfPresent(parent) &&
    [...Deno.readDirSync(parent)].find(({ name }) => name.startsWith(namePrefix(integration)));
  if (!entry) return { state: "NOT_PREPARED", execution_authority: false };
  const candidate_path = join(parent, entry.name);
  const { canonical_digest, ...inspected } = checkCandidateFiles(candidate_path);
  // A candidate is checked against its own manifest, so one that an earlier release prepared is not MODIFIED.
  const isOutdated = canonical_digest !== undefined && canonical_digest !== normalize(integration).digest;
  return {
    state: inspected.modified_files.length > 0 ? "MODIFIED" : "PREPARED",
    execution_authority: false,
    candidate_path,
    ...inspected,
    ...(isOutdated && { outdated: true, advice: OUTDATED_ADVICE }),
  };
}

function candidateFiles(integration: Integration): Record<string, string> {
  const { request, operations } = integration;
  const { omitted = [], kept = [] } = Object.groupBy(
    operations,
    (checked) => isForbidden(checked, request) ? "omitted" : "kept",
  );
  const taken = new Set<string>();
  const files: Record<string, string> = {};
  const tools = kept.map((checked): [string, Assessment] => {
    // Unique whatever the case, and suffixed, because Windows folds case and reserves names such as con.json.
    const name = claimName(taken, slug(checked.operation.id, MAX_TOOL_NAME_CHARS), (name) => name.toLowerCase());
    const assessment = assess(checked, request);
    files[`tools/${name}-tool.json`] = prettyJson(toolDefinition(name, checked, assessment));
    return [name, assessment];
  });
  files["REVIEW.md"] = reviewPage(integration, tools, omitted.map(({ operation }) => operation.id));
  files[MANIFEST] = prettyJson({
    schema_version: "packr.integration.candidate.v1",
    integration_id: request.integration_id,
    canonical_digest: normalize(integration).digest,
    execution_authority: false,
    tool_count: tools.length,
    files: Object.fromEntries(Object.entries(files).map(([name, content]) => [name, sha256(content)])),
  });
  return files;
}

/** Never overwrites: a reviewer's edits are theirs to keep or remove. */
export function prepare(integration: Integration, stateDirectory: string): Status {
  const errors = integration.findings.filter(isError);
  if (errors.length > 0) {
    throw new Refusal("INVALID_INPUT", "The request is not valid, so nothing was written", { findings: errors });
  }
  let status = candidateStatus(integration, stateDirectory);
  if (status.state === "NOT_PREPARED") {
    const files = candidateFiles(integration);
    const name = namePrefix(integration) + sha256(files[MANIFEST] as string).slice(0, NAME_DIGEST_CHARS);
    const folder = join(stateDirectory, "candidates", name);
    try {
      writePrivateDirectory(folder, files);
    } catch (error) {
      // Another call has just written the same candidate.
      if (!statIfPresent(folder)) throw error;
    }
    status = candidateStatus(integration, stateDirectory);
  }
  if (status.state === "MODIFIED") {
    throw new Refusal("CANDIDATE_MODIFIED", `${status.candidate_path} was changed after it was prepared`, status);
  }
  return status;
}
