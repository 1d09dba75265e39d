import type { Project } from "./project.ts";
import { type Proposal, testsIfAny } from "./proposal.ts";

const TEST_TASK = /TestTask\.(new|create)(?![ (]{1,3}["':](?!test["') \n]))|^ *task[ (]+["':]?test["']?(?![\w-]|:\w)/m;

export function rubyProposals(project: Project): Proposal[] {
  if (!project.find("Gemfile", "Rakefile")) return [];
  const bundled = (line: string): string => project.find("Gemfile") ? `bundle exec ${line}` : line;
  const gems = project.names.filter((name) => /^Gemfile(\.lock)?$|\.gemspec$/.test(name))
    .map((name) => project.text(name)).join("\n");
  const specs = project.matching("spec/**/*_spec.rb");
  const tests = project.matching("test/**/*.rb");
  if (specs.length > 0 && /\brspec\b/.test(gems)) return [testsIfAny([bundled("rspec")], specs)];
  if (project.has("bin/rails")) return [testsIfAny(["bin/rails test"], tests)];
  const doubt = TEST_TASK.test(project.text("Rakefile")) ? undefined : "No task named test was found in a Rakefile.";
  return [{ name: "test", command: [bundled("rake test")], tests: [...tests, ...specs], doubt }];
}
