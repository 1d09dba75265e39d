export const tag = (name, body) => body === undefined ? "" : `<${name}>${body}</${name}>`;
function coordinates(text) {
  const [artifact, version, scope] = text.split(" ");
  return tag("groupId", "g") + tag("artifactId", artifact) + tag("version", version) + tag("scope", scope);
}
export const dependencies = (...list) =>
  tag("dependencies", list.map((one) => tag("dependency", coordinates(one))).join(""));
export const managed = (...list) => tag("dependencyManagement", dependencies(...list));
export const parent = (text) => tag("parent", coordinates(text));
export const pom = (text, ...parts) =>
  tag("project", tag("modelVersion", "4.0.0") + coordinates(text) + parts.join(""));
