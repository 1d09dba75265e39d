import type { Dependency } from "./manifest.ts";

/** A colon before the last slash is a registry's port, not a tag. */
export function imageDependency(reference: string, scope: string): Dependency {
  const [, name = reference, version = ""] =
    /^((?:\$\{[^}]*\}|\$(?!\{)|[^@:$]|:(?=\d+\/))+)(?:@|:(?!\d+\/))(.+)$/.exec(reference) ?? [];
  return { ecosystem: "oci", name, scope, version };
}
