import type { Project } from "./project.ts";
import { type Proposal, testsIfAny } from "./proposal.ts";

const GRADLE_MANIFESTS = ["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];
const DOTNET_MANIFEST = /\.(slnx?|[cf]sproj|vbproj)$/;

const JVM_TESTS = "**/src/test/**";

export function mavenProposals(project: Project): Proposal[] {
  if (!project.find("pom.xml")) return [];
  return [testsIfAny([project.find("mvnw") ? "./mvnw test" : "mvn test"], project.matching(JVM_TESTS))];
}

export function gradleProposals(project: Project): Proposal[] {
  if (!project.find(...GRADLE_MANIFESTS)) return [];
  const program = project.find("gradlew") ? "./gradlew" : "gradle";
  return [testsIfAny([`${program} test`], project.matching(JVM_TESTS))];
}

export function dotnetProposals(project: Project): Proposal[] {
  const manifests = project.names.filter((name) => DOTNET_MANIFEST.test(name));
  if (manifests.length === 0) return [];
  const proposal = testsIfAny(["dotnet test"], project.matching("*Tests.cs", "*Test.cs", "*Tests.fs"));
  return [
    manifests.length > 1 ? { ...proposal, doubt: "It must name one of the solutions or projects here." } : proposal,
  ];
}

export function mixProposals(project: Project): Proposal[] {
  if (!project.find("mix.exs")) return [];
  return [testsIfAny(["mix test"], project.matching("**/test/**/*.exs"))];
}

export function cmakeProposals(project: Project): Proposal[] {
  if (!/\b(enable_testing *\(|include *\( *CTest\b)/i.test(project.textIfSound("CMakeLists.txt"))) return [];
  return [{
    name: "test",
    command: ["cmake --build build && ctest --test-dir build"],
    tests: project.matching("test/**", "tests/**"),
    doubt: "Name your build folder. It builds first, because ctest alone passes on old binaries.",
  }];
}
