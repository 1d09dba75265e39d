import type { JsonObject } from "../../../platform/json.ts";
import { asTable, type Manifest, type Requirement, stringsIn } from "./manifest.ts";
import { satisfies } from "./maven_versions.ts";
import { pathBetween } from "./paths.ts";
import { type Expand, expanderFor, lineageOf, parsePom, type Pom, pomsOfArtifact } from "./pom_lineage.ts";
import { activeAmong, type Profile, profilesOf, withProfiles } from "./pom_profiles.ts";
import type { ManifestSource, TreeFiles } from "./source.ts";
import { children } from "./xml.ts";

/** Each profile that may be active costs one more reading of the module. */
const MAX_OPEN_PROFILES = 100;

/** A `<dependency>` or `<parent>`, with its properties expanded. What it leaves out is empty. */
interface Artifact {
  groupId: string;
  artifactId: string;
  version: string;
  scope: string;
  /** What Maven tells two entries apart by. */
  key: string;
}

function artifactOf(element: unknown, expand: Expand): Artifact {
  const field = (name: string): string => expand(asTable(element)[name]);
  const [groupId, artifactId] = [field("groupId"), field("artifactId")];
  const key = [groupId, artifactId, field("type") || "jar", field("classifier")].join(":");
  return { groupId, artifactId, version: field("version"), scope: field("scope"), key };
}

function declaredIn(sections: unknown, expand: Expand): Artifact[] {
  return children(children(sections, "dependencies"), "dependency").map((element) => artifactOf(element, expand));
}

function firstOfEachKey(artifacts: Artifact[]): Map<string, Artifact> {
  return new Map(artifacts.toReversed().map((one) => [one.key, one]));
}

function requirementOf({ groupId, artifactId, version }: Artifact, scope: string): Requirement {
  return { ecosystem: "maven", name: `${groupId}:${artifactId}`, scope, version };
}

const plainExpanders = new WeakMap<JsonObject, Expand>();

/** It is kept, since every module that depends on a sibling asks for its coordinates. */
function plainExpanderOf(pom: Pom, tree: TreeFiles): Expand {
  const applied = ({ content }: Pom): JsonObject =>
    withProfiles(content, activeAmong(profilesOf(content, pom.folder, tree)));
  const expand = plainExpanders.get(pom.content) ?? expanderFor(pom.content, lineageOf(pom, tree).map(applied));
  plainExpanders.set(pom.content, expand);
  return expand;
}

/** Reads one module, and the POMs that it draws on, under any choice of profiles. */
class ModuleReader {
  /** The properties that any reading has asked for. */
  readonly used = new Set<string>();
  readonly #profiles = new Map<string, Profile[]>();

  constructor(readonly source: ManifestSource) {}

  /** The profiles of every POM that has been drawn on so far, by POM. */
  get profiles(): Profile[][] {
    return [...this.#profiles.values()];
  }

  profilesOf({ path, content }: Pom, module: Pom): Profile[] {
    const key = JSON.stringify([path, module.path]);
    const profiles = this.#profiles.get(key) ?? profilesOf(content, module.folder, this.source.tree);
    this.#profiles.set(key, profiles);
    return profiles;
  }

  /** A POM and then its ancestors, each with its active profiles written into it. */
  sectionsOf(module: Pom, turnedOn: Profile[]): JsonObject[] {
    return lineageOf(module, this.source.tree)
      .map((pom) => withProfiles(pom.content, activeAmong(this.profilesOf(pom, module), turnedOn)));
  }

  /** The POMs of the tree with an artifact's name, and those of them that may have its version. */
  #suppliersOf({ groupId, artifactId, version }: Artifact): { named: Pom[]; fitting: Pom[] } {
    const { tree, unresolved } = this.source;
    const candidates = pomsOfArtifact(artifactId, tree).map((pom) => ({ pom, expand: plainExpanderOf(pom, tree) }))
      .filter(({ expand }) => expand("${project.groupId}") === groupId);
    const fitting = candidates.filter(({ expand }) => {
      const verdict = satisfies(expand("${project.version}"), version);
      const areStated = version && expand("${project.version}") !== "${project.version}";
      if (verdict === undefined && areStated) {
        unresolved.add(`whether ${groupId}:${artifactId} is the one in this tree`);
      }
      return verdict !== false;
    });
    return { named: candidates.map(({ pom }) => pom), fitting: fitting.map(({ pom }) => pom) };
  }

  /** The managed entries of some sections, then those of the BOMs in the tree that they import. */
  #managedBy(sections: JsonObject[], expand: Expand, turnedOn: Profile[], visited = new Set<string>()): Artifact[] {
    const own = declaredIn(children(sections, "dependencyManagement"), expand);
    const imported = own.filter(({ scope }) => scope === "import").flatMap((wanted) => {
      const [bom] = this.#suppliersOf(wanted).fitting;
      if (!bom || visited.has(bom.path)) return [];
      visited.add(bom.path);
      // A BOM's properties are its own: the importer cannot override them.
      const bomSections = this.sectionsOf(bom, turnedOn);
      return this.#managedBy(bomSections, expanderFor(bom.content, bomSections, this.used), turnedOn, visited);
    });
    return [...own, ...imported];
  }

  /** Maven takes another release of a sibling from a repository, so that is no edge. */
  #placeOf(artifact: Artifact): Pick<Requirement, "external" | "path"> {
    const { named, fitting } = this.#suppliersOf(artifact);
    if (fitting.length === named.length) return {};
    return fitting[0] ? { path: pathBetween(this.source.folder, fitting[0].folder) } : { external: true };
  }

  requirementsOf(module: Pom, turnedOn: Profile[]): Requirement[] {
    const sections = this.sectionsOf(module, turnedOn);
    const expand = expanderFor(module.content, sections, this.used);
    // Within one section, the last of two equal entries counts.
    const declared = firstOfEachKey(sections.flatMap((section) => declaredIn(section, expand).toReversed()));
    const managed = firstOfEachKey(declared.size > 0 ? this.#managedBy(sections, expand, turnedOn) : []);
    const dependencies = [...declared.values()].map((one) => {
      const entry = managed.get(one.key);
      const artifact = { ...one, version: one.version || entry?.version || "" };
      if (!artifact.version) this.source.unresolved.add(`the version of ${one.groupId}:${one.artifactId}`);
      return { ...requirementOf(artifact, one.scope || entry?.scope || "compile"), ...this.#placeOf(artifact) };
    });
    const { parent } = module.content;
    const pinned = [
      ...declaredIn(sections[0]?.dependencyManagement, expand).map((one) => requirementOf(one, "managed")),
      // The parent counts as external. It has an edge to this module, so an edge back would look like a cycle.
      ...(asTable(parent).artifactId ? [requirementOf(artifactOf(parent, expand), "parent")] : []),
    ];
    return [...dependencies, ...pinned.map((one) => ({ ...one, external: true }))];
  }
}

/** What a plain build requires, and then, with a warning, what it would with each profile that may be active. */
function possibleRequirements(module: Pom, reader: ModuleReader): Requirement[] {
  const keyed = (turnedOn: Profile[]): Map<string, Requirement> =>
    new Map(reader.requirementsOf(module, turnedOn).map((one) => [JSON.stringify(one), one]));
  const plain = keyed([]);
  const matters = ({ content }: Profile): boolean =>
    Boolean(content.dependencies || content.dependencyManagement) ||
    Object.keys(asTable(content.properties)).some((name) => reader.used.has(name));
  const open = reader.profiles.flatMap((ofPom) => {
    const displacesDefault = activeAmong(ofPom).some((one) => !one.holds && matters(one));
    return ofPom.filter((one) => one.holds === undefined && (displacesDefault || matters(one)));
  });
  const onRequest = reader.profilesOf(module, module)
    .filter(({ holds, isOnRequest, content }) => holds === false && isOnRequest && content.dependencies);
  const profiles = [...open, ...onRequest];
  const { unresolved } = reader.source;
  if (profiles.length > MAX_OPEN_PROFILES) unresolved.add(`profiles past the first ${MAX_OPEN_PROFILES}`);
  const possible = new Map(plain);
  for (const profile of profiles.slice(0, MAX_OPEN_PROFILES)) {
    const other = keyed([profile]);
    if (other.size === plain.size && other.keys().every((key) => plain.has(key))) continue;
    unresolved.add(`whether the profile ${profile.id} is active`);
    other.forEach((requirement, key) => possible.set(key, requirement));
  }
  return [...possible.values()];
}

function modulesIn({ modules, subprojects }: JsonObject): string[] {
  return stringsIn([...children(modules, "module"), ...children(subprojects, "subproject")]);
}

/** The modules of the active profiles, and with a warning those of each that may be. */
function possibleModules(profiles: Profile[], { unresolved }: ManifestSource): string[] {
  const active = activeAmong(profiles);
  const open = profiles.filter(({ holds }) => holds === undefined);
  return profiles.flatMap((profile) => {
    const isActive = active.includes(profile);
    if (!isActive && !open.includes(profile) && !profile.isOnRequest) return [];
    const modules = modulesIn(profile.content);
    const isSure = profile.holds || (isActive && open.length === 0);
    if (modules.length > 0 && !isSure) unresolved.add(`whether the profile ${profile.id} is active`);
    return modules;
  });
}

export function readPomXml(bytes: Uint8Array, source: ManifestSource): Manifest {
  const project = parsePom(bytes);
  const module = { path: source.path, folder: source.folder, content: project };
  const reader = new ModuleReader(source);
  const expand = expanderFor(project, reader.sectionsOf(module, []));
  if (project.parent !== undefined && !asTable(project.parent).artifactId) source.unresolved.add("the parent");
  const modules = [...modulesIn(project), ...possibleModules(reader.profilesOf(module, module), source)];
  return {
    runtime: "jvm",
    ecosystem: "maven",
    name: expand("${project.groupId}:${project.artifactId}").replace(/\$\{project\.\w+\}/g, ""),
    requirements: possibleRequirements(module, reader),
    // A module may be named by its POM instead of its folder.
    members: modules.map((path) => expand(path).replace(/\/[^/]*\.xml$/, "")),
  };
}
