import { reads } from "./reading.ts";

reads("a crate inherits a rename, a pin and a path, and patches apply", {
  "Cargo.toml": `[workspace]
    members = ["c/*"]
    dependencies = {r = {package = "real", version = "1", git = "https://h/r", tag = "v1"}, l = {path = "lib"}}
    [patch.crates-io]
    p = {git = "https://h/p", rev = "abc"}`,
  "c/a/Cargo.toml": `dependencies = {r.workspace = true, p = "2", gone.workspace = true}
    target.'cfg(unix)'.dev_dependencies.l.workspace = true`,
  "lib/Cargo.toml": "",
}, {
  dependencies: [
    "c/a gone runtime",
    "c/a l dev",
    "c/a p runtime 2 => https://h/p abc",
    "c/a real runtime 1 https://h/r v1",
  ],
  edges: [". c/a member", ". lib member", "c/a lib dev"],
  warnings: ["c/a/Cargo.toml: Not resolved: the version of gone"],
});

reads("Cargo excludes all below a folder but a named member, and a crate may name its workspace", {
  "w/Cargo.toml": 'workspace = {members = ["x/*", "x/kept", "../far"], exclude = ["x"], dependencies.d = "3"}',
  "w/x/kept/Cargo.toml": "",
  "w/x/out/Cargo.toml": "",
  "far/Cargo.toml": 'package.workspace = "../w"\ndependencies.d.workspace = true',
}, { dependencies: ["far d runtime 3"], edges: ["w far member", "w w/x/kept member"] });

reads("a Go replacement of one version outranks a general one, in any order", {
  "go.mod": "module m\nrequire (\na v1\nb v1\n)\nreplace (\na v1 => f v2\na => g v3\nb => h v4\nb v0 => ./b\n)",
}, { dependencies: [". a runtime v1 => f v2", ". b runtime v1 => h v4"] });

reads("go.work has members, and its replacements outrank theirs", {
  "go.work": "use (\n./a\n./gone\n)\nreplace x => ./fork",
  "a/go.mod": "module a\nrequire x v1\nreplace x => y v2",
  "b/go.mod": "module b\nrequire x v1",
  "fork/go.mod": "module fork",
}, {
  dependencies: ["a x runtime v1", "b x runtime v1"],
  edges: [". a member", "a fork runtime"],
  warnings: ["go.work: Not resolved: the member ./gone"],
});
