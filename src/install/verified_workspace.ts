import type { Setup } from "../config/setup.ts";
import { openWorkspace, type Workspace } from "../workspace/workspace.ts";
import { type Release, verifySetup } from "./verification.ts";

export interface VerifiedWorkspace extends Workspace {
  /** Undefined when there is no catalog to verify the program against. */
  release: Release | undefined;
}

/** The program is verified before the workspace is touched. */
export function openVerified(setup: Setup, programDigest?: string): VerifiedWorkspace {
  const release = verifySetup(setup, programDigest);
  return { ...openWorkspace(setup), release };
}
