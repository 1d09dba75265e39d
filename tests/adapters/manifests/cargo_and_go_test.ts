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

reads("an excluded crate has its own patches, and not those of the workspace above it", {
  "Cargo.toml": 'workspace.exclude = ["x"]\npatch.crates-io.a.git = "https://h/a"',
  "x/y/Cargo.toml": 'dependencies = {a = "1", b = "1"}\npatch.crates-io.b.git = "https://h/b"',
}, { dependencies: ["x/y a runtime 1", "x/y b runtime 1 => https://h/b"] });

reads("a patch finds its repository under another spelling, and one that only Cargo can choose is a warning", {
  "Cargo.toml": `dependencies = {a.git = "https://github.com/O/a.git", b = "2", c = "1"}
    patch."https://github.com/o/a/".a.git = "https://h/a"
    patch.crates-io = {b.git = "https://h/b1", b2 = {package = "b", git = "https://h/b2"}}
    replace."c:1.0.0".git = "https://h/c"`,
}, {
  dependencies: [". a runtime https://github.com/O/a.git => https://h/a", ". b runtime 2", ". c runtime 1"],
  warnings: ["Cargo.toml: Not resolved: the replacement of b; the replacement of c"],
});

reads("a Go comment that only begins with the word indirect is no mark", {
  "go.mod": "module m\nrequire (\na v1 // indirect use\nb v1 // indirect; why\nc v1 //indirect\n)",
}, { dependencies: [". a runtime v1", ". b indirect v1", ". c indirect v1"] });
