import { posix } from "node:path";
import { SET_BY_PROPS, SET_BY_TARGETS } from "./msbuild_sdk_names.ts";

/** The last part of the SDK that has been read. Its props come before a project's own lines, and its targets after. */
export type SdkStage = "start" | "props" | "targets";

/** Properties that the machine, the command line or a test package sets, and families that are the SDK's own. */
const SUPPLIED_BY_BUILD =
  /^(?:_|Target|Runtime|MSBuild|Microsoft|NETCore|Using|IsTest|VisualStudio|Solution|DisableLog|Import\w*ByWildcard|OS$)|DependsOn$/i;
const KNOWN_SDK = /^Microsoft\.NET\.Sdk(?:\.(Web|Worker)|\.Razor)?$/i;
const LANGUAGES: Record<string, string> = { ".csproj": "C#", ".fsproj": "F#", ".vbproj": "VB" };

/** Whether a property may have a value that no file of the tree gives. */
export function mayBeSupplied(name: string, stage: SdkStage): boolean {
  if (SUPPLIED_BY_BUILD.test(name)) return true;
  const key = name.toLowerCase();
  return stage !== "start" && (SET_BY_PROPS.has(key) || (stage === "targets" && SET_BY_TARGETS.has(key)));
}

/** The defaults that a project's own lines see. */
export function earlyDefaults(sdk: string, fileName: string): Record<string, string> {
  const known = KNOWN_SDK.exec(sdk);
  if (!known) return {};
  const { name, ext } = posix.parse(fileName);
  return {
    UsingMicrosoftNETSdk: "true",
    UsingMicrosoftNETSdkWeb: known[1]?.toLowerCase() === "web" ? "true" : "",
    OutputType: known[1] ? "Exe" : "Library",
    AssemblyName: name,
    RootNamespace: name.replaceAll(" ", "_"),
    Deterministic: "true",
    TreatWarningsAsErrors: "false",
    AllowUnsafeBlocks: "false",
    SignAssembly: "false",
    GeneratePackageOnBuild: "false",
    ...ext === ".fsproj" && { Language: "F#", EnableDefaultCompileItems: "false" },
    ...known[1] && { IsPackable: "false" },
  };
}

/** The defaults that come after a project's own lines. Its items see them, and its properties do not. */
export function lateDefaults(
  sdk: string,
  fileName: string,
  valueOf: (name: string) => string | undefined,
): Record<string, string> {
  if (!KNOWN_SDK.test(sdk)) return {};
  const prefix = valueOf("VersionPrefix") || "1.0.0";
  const version = valueOf("Version") || [prefix, valueOf("VersionSuffix")].filter(Boolean).join("-");
  const documentation = valueOf("DocumentationFile") ?? "";
  return {
    Language: LANGUAGES[posix.extname(fileName)] ?? "",
    EnableDefaultItems: "true",
    EnableDefaultCompileItems: "true",
    EnableDefaultEmbeddedResourceItems: "true",
    EnableDefaultNoneItems: "true",
    GenerateAssemblyInfo: "true",
    ...!documentation.includes("$(") && { GenerateDocumentationFile: String(documentation !== "") },
    PackageId: valueOf("AssemblyName") ?? "",
    ...!valueOf("Version") && { VersionPrefix: prefix },
    Version: version,
    PackageVersion: version,
  };
}
