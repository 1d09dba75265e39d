import { sha256 } from "../platform/digest.ts";

/** A chain starts from its stream's name, so that one stream's events cannot pass for another's. */
export function chainStart(kind: string, id: string): string {
  return sha256(`${kind}\n${id}`);
}

export function chainLink(previous: string, body: string): string {
  return sha256(`${previous}\n${body}`);
}
