import type { Project } from "./project.ts";
import { type Proposal, testsIfAny, withFlags } from "./proposal.ts";

export const GRADLE_MANIFESTS = ["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];
export const DOTNET_MANIFEST = /\.(slnx?|[cf]sproj|vbproj)$/;

const JVM_TESTS = "**/src/test/**";

export function mavenProposals(project: Project): Proposal[] {
  if (!project.find("pom.xml")) return [];
  const programs = project.find("mvnw") ? ["./mvnw", "mvn"] : ["mvn"];
  const goals = ["test", "-q test", "test -q", "-B test", "clean test", "verify"];
  return [
    testsIfAny(programs.flatMap((program) => goals.map((goal) => `${program} ${goal}`)), project.matching(JVM_TESTS)),
  ];
}

export function gradleProposals(project: Project): Proposal[] {
  if (!project.find(...GRADLE_MANIFESTS)) return [];
  const program = project.find("gradlew") ? "./gradlew" : "gradle";
  return [testsIfAny(withFlags([`${program} test`], ["-q", "--no-daemon"]), project.matching(JVM_TESTS))];
}

export function dotnetProposals(project: Project): Proposal[] {
  const manifests = project.names.filter((name) => DOTNET_MANIFEST.test(name));
  if (manifests.length === 0) return [];
  const proposal = testsIfAny(["dotnet test"], project.matching("*Tests.cs", "*Test.cs", "*Tests.fs"));
  return [
    manifests.length > 1 ? { ...proposal, doubt: "It must name one of the solutions or projects here." } : proposal,
  ];
}

export function makeProposals(project: Project): Proposal[] {
  const makefile = project.text(project.find("GNUmakefile", "makefile", "Makefile"));
  if (!/^(?:[\w.-]+ +)*test(?: +[\w.-]+)* *:(?!:?=)/m.test(makefile)) return [];
  return [{ name: "test", command: ["make test"], tests: project.matching("test/**", "tests/**") }];
}
