import type { JsonObject } from "../../platform/json.ts";
import { newCycles } from "./cycles.ts";
import { type Component, parseSnapshot, type Snapshot } from "./format.ts";

/** What identifies a thing, and what may change about it. */
type Fact = [identity: JsonObject, state: JsonObject];
type Changes = Record<"added" | "removed" | "changed", JsonObject[]>;

function changesOf(before: Fact[], after: Fact[]): Changes {
  const indexed = (facts: Fact[]): Map<string, Fact> => new Map(facts.map((fact) => [JSON.stringify(fact[0]), fact]));
  const [earlier, later] = [indexed(before), indexed(after)];
  const onlyIn = (one: Map<string, Fact>, other: Map<string, Fact>): JsonObject[] =>
    [...one].filter(([key]) => !other.has(key)).map(([, [identity, state]]) => ({ ...identity, ...state }));
  const changed = [...later].flatMap(([key, [identity, state]]) => {
    const old = earlier.get(key)?.[1] ?? state;
    const fields = Object.keys(state).filter((field) => JSON.stringify(old[field]) !== JSON.stringify(state[field]));
    const differing = (from: JsonObject): JsonObject => Object.fromEntries(fields.map((field) => [field, from[field]]));
    return fields.length > 0 ? [{ ...identity, before: differing(old), after: differing(state) }] : [];
  });
  return { added: onlyIn(later, earlier), removed: onlyIn(earlier, later), changed };
}

function componentFacts({ id, name, runtime, manifests, file_count, files_digest }: Component): Fact[] {
  return [[{ id }, { name, runtime, manifests, file_count, files_digest }]];
}

/** A package may be declared more than once in a scope, as with one version per platform. */
function dependencyFacts({ id, dependencies }: Component): Fact[] {
  const groups = Map.groupBy(dependencies, ({ ecosystem, name, scope }) => JSON.stringify({ ecosystem, name, scope }));
  return [...groups].map(([key, group]) => [
    { component: id, ...JSON.parse(key) as JsonObject },
    { version: group.map(({ version }) => version).join(" | ") },
  ]);
}

function edgeFacts({ id, edges }: Component): Fact[] {
  return [...Map.groupBy(edges, ({ to }) => to)].map((
    [to, group],
  ) => [{ from: id, to }, { kinds: group.map(({ kind }) => kind) }]);
}

function interfaceFacts({ id, interfaces }: Component): Fact[] {
  return interfaces.map(({ path, kind, digest }) => [{ path }, { component: id, kind, digest }]);
}

export function differences(before: Snapshot, after: Snapshot): JsonObject {
  const of = (factsOf: (component: Component) => Fact[]): Changes =>
    changesOf(before.components.flatMap(factsOf), after.components.flatMap(factsOf));
  const warningFacts = ({ warnings }: Snapshot): Fact[] =>
    warnings.map(({ path, code, message }) => [{ path, code }, { message }]);
  return {
    components: of(componentFacts),
    dependencies: of(dependencyFacts),
    edges: of(edgeFacts),
    interfaces: of(interfaceFacts),
    warnings: changesOf(warningFacts(before), warningFacts(after)),
    new_cycles: newCycles(before.components, after.components),
  };
}

export function compareInputs(beforeBytes: Uint8Array, afterBytes: Uint8Array): JsonObject {
  const before = parseSnapshot(beforeBytes, "earlier snapshot");
  const after = parseSnapshot(afterBytes, "later snapshot");
  return {
    before: { root: before.root, digest: before.digest },
    after: { root: after.root, digest: after.digest },
    ...differences(before, after),
  };
}
