import { reads } from "./reading.ts";

reads("includes are relative to their file, may form a cycle, and constraints only narrow", {
  "requirements.txt": "--requirement=lists/a.txt\n-c lists/pins.txt\n--index-url https://h/simple\nb>=1",
  "lists/a.txt": "-r../requirements.txt\na # note \nc ; os_name == 'nt'",
  "lists/pins.txt": "A==1\nb==2\nc==3\nunused==4",
}, { dependencies: [". a runtime ==1", ". b runtime >=1,==2", ". c runtime ==3; os_name == 'nt'"] });

reads("further lists are groups of the project around them, unless they are included or compiled", {
  "requirements.txt": "-r requirements/base.txt",
  "requirements.in": "a",
  "requirements/base.txt": "a==1",
  "requirements/docs.txt": "d==1",
  "test-requirements.txt": "-e libs/x[fast]\n-e git+https://h/t.git@v2#egg=T",
  "libs/x/pyproject.toml": "",
}, {
  dependencies: [
    ". a runtime ==1",
    ". d group:docs ==1",
    ". libs/x[fast] group:test",
    ". t group:test git+https://h/t.git@v2#egg=T",
  ],
  edges: [". libs/x group:test"],
});

reads("groups include groups, by their normalised names", {
  "pyproject.toml": `[dependency-groups]
    Unit_Test = ["a", {include-group = "dev"}]
    dev = ["b", {include-group = "unit-test"}, {include-group = "gone"}]`,
}, {
  dependencies: [". a group:Unit_Test", ". a group:dev", ". b group:Unit_Test", ". b group:dev"],
  warnings: ["pyproject.toml: Not resolved: the group gone"],
});

reads("dynamic dependencies are read from files, and are a warning when code makes them", {
  "a/pyproject.toml": `project.dynamic = ["optional-dependencies"]
    tool.setuptools.dynamic.optional-dependencies.pdf = {file = "requirements-pdf.txt"}`,
  "a/requirements-pdf.txt": "p==1",
  "b/pyproject.toml": 'project.dynamic = ["version", "dependencies"]',
  "c/pyproject.toml": `project.dynamic = ["dependencies"]
    tool.poetry.dependencies.t = {git = "https://h/t", rev = "abc"}`,
}, {
  dependencies: ["a p extra:pdf ==1", "c t runtime https://h/t abc"],
  warnings: ["b/pyproject.toml: Not resolved: the dynamic dependencies"],
});

reads("a uv member inherits the workspace's sources, and an excluded folder does not", {
  "pyproject.toml": `[tool.uv]
    workspace = {members = ["p/*"], exclude = ["p/out"]}
    sources = {G = {git = "https://h/g", branch = "next"}, lib = {path = "vendor/x"}}`,
  "p/in/pyproject.toml": 'project.dependencies = ["g>=1", "lib"]',
  "p/out/pyproject.toml": 'project.dependencies = ["g"]',
  "vendor/x/pyproject.toml": "",
}, {
  dependencies: ["p/in g runtime >=1 => https://h/g next", "p/in lib runtime", "p/out g runtime"],
  edges: [". p/in member", "p/in vendor/x runtime"],
});

reads("dependencies in a template are read, and its placeholder is a warning", {
  "pyproject.toml": `project.dynamic = ["dependencies"]
    tool.hatch.metadata.hooks.uv-dynamic-versioning.dependencies = ["a>=1", "b[x]=={{ version }}"]`,
}, {
  dependencies: [". a runtime >=1", ". b runtime =={{ version }}"],
  warnings: ["pyproject.toml: Not resolved: a variable in b"],
});

reads("an extra that requires the package itself includes those extras", {
  "pyproject.toml": `project.name = "Shop"
    project.optional-dependencies = {all = ["shop[Pdf_Out]", "a"], pdf-out = ["p>=1", "shop[all]"]}`,
}, { dependencies: [". a extra:all", ". a extra:pdf-out", ". p extra:all >=1", ". p extra:pdf-out >=1"] });

reads("constraints apply together, once for each marker, and only up to the limit", {
  "requirements.txt": "-c pins.txt\na\nb",
  "pins.txt": "a>=1\na<3\na<2; os_name == 'nt'\n" + "b>=1\n".repeat(17),
}, {
  dependencies: [". a runtime >=1,<3", ". a runtime >=1,<3,<2; os_name == 'nt'", ". b runtime"],
  warnings: ["requirements.txt: Not resolved: the constraints on b"],
});

reads("a constraint under a marker leaves the package required elsewhere, and keeps the sense of an `or`", {
  "requirements.txt": "-c pins.txt\na>=1\nb; x or y\nc; z",
  "pins.txt": "a==2; z\nb==2; z\nc==2; z",
}, {
  dependencies: [
    ". a runtime >=1",
    ". a runtime >=1,==2; z",
    ". b runtime ; x or y",
    ". b runtime ==2; (x or y) and z",
    ". c runtime ==2; z",
  ],
});

reads("options may share a line with an include or a requirement, and the last line may be continued", {
  "requirements.txt": "--pre -r a.txt\n-r 'b b.txt' --pre\nc==1 -C key=value\nd==1 \\",
  "a.txt": "a",
  "b b.txt": "b",
}, { dependencies: [". a runtime", ". b runtime", ". c runtime ==1", ". d runtime ==1"] });
