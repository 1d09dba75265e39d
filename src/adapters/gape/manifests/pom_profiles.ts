import type { JsonObject } from "../../../platform/json.ts";
import { decodeText } from "../../../platform/text.ts";
import { asTable, nonEmptyText } from "./manifest.ts";
import { matchesEveryJdk } from "./maven_versions.ts";
import { pathInTree } from "./paths.ts";
import type { TreeFiles } from "./source.ts";
import { allHold, not, type Verdict } from "./verdict.ts";
import { children } from "./xml.ts";

/** Properties that the machine or Maven sets, so a plain build has them too. */
const SUPPLIED_PROPERTY = /^(?:(?:env|java|jdk|os|user|sun|file|path|line)\.|maven\.(?:home|version|build)|packaging$)/;

export interface Profile {
  id: string;
  content: JsonObject;
  /** Whether its conditions hold in a plain build. Being active by default is no condition. */
  holds: Verdict;
  isDefault: boolean;
  /** It is meant to be turned on with `-P` or `-D`. */
  isOnRequest: boolean;
}

function propertyHolds(property: unknown): Verdict {
  const [name = "", value] = [asTable(property).name, asTable(property).value].map(nonEmptyText);
  if (SUPPLIED_PROPERTY.test(name.replace(/^!/, "")) || `${name}${value}`.includes("$")) return undefined;
  return (value ?? name).startsWith("!");
}

function fileHolds(file: unknown, folder: string, tree: TreeFiles): Verdict {
  const [exists, missing] = [asTable(file).exists, asTable(file).missing].map(nonEmptyText);
  const written = (exists ?? missing)?.replace(/^\$\{(?:project\.)?basedir\}/, ".");
  if (!written) return false;
  const isThere = written.includes("$") ? undefined : tree.exists(pathInTree(folder, written));
  return exists ? isThere : not(isThere);
}

function wordsIn(bytes: Uint8Array): Set<string> {
  return new Set(decodeText(bytes).split(/[\s,=!?+"']+/).map((word) => word.replace(/^-[PD]?-?/, "")));
}

/** The profiles of a POM. `folder` is that of the module being built, where a parent's profiles look for files too. */
export function profilesOf(project: JsonObject, folder: string, tree: TreeFiles): Profile[] {
  const [configPath] = tree.above(folder, ".mvn/maven.config");
  const options = configPath ? tree.parse(configPath, wordsIn)?.content : undefined;
  return children(project.profiles, "profile").map(asTable).map((content) => {
    const id = nonEmptyText(content.id) ?? "default";
    const { activeByDefault, ...conditions } = asTable(content.activation);
    const verdicts = Object.entries(conditions).map(([kind, condition]): Verdict => {
      if (kind === "jdk") return matchesEveryJdk(nonEmptyText(condition) ?? "");
      if (kind === "property") return propertyHolds(condition);
      return kind === "file" ? fileHolds(condition, folder, tree) : undefined;
    });
    const property = nonEmptyText(asTable(conditions.property).name)?.replace(/^!/, "");
    const isConfigured = [id, property].some((word) => word && options?.has(word));
    const isDefault = nonEmptyText(activeByDefault)?.toLowerCase() === "true";
    const holds = isConfigured ? undefined : verdicts.length > 0 && allHold(verdicts);
    return { id, content, holds, isDefault, isOnRequest: !isDefault && (verdicts.length === 0 || Boolean(property)) };
  });
}

/** The default profiles of a POM are active only while no other of that POM is. */
export function activeAmong(profiles: Profile[], turnedOn: Profile[] = []): Profile[] {
  const active = profiles.filter((profile) => profile.holds || turnedOn.includes(profile));
  return active.length > 0 ? active : profiles.filter(({ isDefault }) => isDefault);
}

function dependenciesIn(sections: unknown[]): JsonObject {
  const keyOf = ({ groupId, artifactId, type = "jar", classifier }: JsonObject): string =>
    JSON.stringify([groupId, artifactId, type, classifier]);
  const all = children(children(sections, "dependencies"), "dependency").map(asTable);
  return { dependencies: { dependency: [...new Map(all.map((one) => [keyOf(one), one])).values()] } };
}

/** A POM with some of its profiles written into it. Each replaces what came before it, in that entry's place. */
export function withProfiles(project: JsonObject, profiles: Profile[]): JsonObject {
  if (profiles.length === 0) return project;
  const sections = [project, ...profiles.map(({ content }) => content)];
  return {
    ...project,
    ...dependenciesIn(sections),
    dependencyManagement: dependenciesIn(children(sections, "dependencyManagement")),
    properties: Object.fromEntries(sections.flatMap(({ properties }) => Object.entries(asTable(properties)))),
  };
}
