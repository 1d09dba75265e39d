// The versions are those of the effective models of Maven 3.9.16 on OpenJDK 21 and Linux, and the edges those that
// `mvn -pl lib -amd` showed, except that it also orders a module after a sibling outside its range of versions.
// Where a warning names a profile, Maven's value is one of those listed.
import { dependencies, managed, parent, pom, tag } from "./poms.ts";
import { reads } from "./reading.ts";

const profile = (id, activation, ...parts) =>
  tag("profile", tag("id", id) + tag("activation", activation) + parts.join(""));
const profiles = (...list) => tag("profiles", list.join(""));
const version = (value) => tag("properties", tag("v", value));
const BY_DEFAULT = tag("activeByDefault", "true");
const PARENT = tag("packaging", "pom");
const withDefault = (name, activation) =>
  pom(
    `${name} 1`,
    version("1"),
    dependencies("x ${v}"),
    profiles(profile("usual", BY_DEFAULT, version("2")), profile("other", activation, version("3"))),
  );

reads("a JDK that every Maven has, or none, decides a profile; another is a warning with both versions", {
  "a/pom.xml": withDefault("a", tag("jdk", "[1.8,)")),
  "b/pom.xml": withDefault("b", tag("jdk", "(,1.8)")),
  "c/pom.xml": withDefault("c", tag("jdk", "!1.6")),
  "d/pom.xml": withDefault("d", tag("jdk", "[11,)")),
}, {
  dependencies: ["a g:x compile 3", "b g:x compile 2", "c g:x compile 3", "d g:x compile 2", "d g:x compile 3"],
  warnings: ["d/pom.xml: Not resolved: whether the profile other is active"],
});

const property = (name, value) => tag("property", tag("name", name) + tag("value", value));
const file = (test, path) => tag("file", tag(test, path));

reads("properties and files activate as in a plain build, and all of a profile's conditions must hold", {
  "a/pom.xml": withDefault("a", property("!skip")),
  "b/pom.xml": withDefault("b", property("mode", "fast")),
  "c/pom.xml": withDefault("c", property("mode", "!fast")),
  "d/pom.xml": withDefault("d", file("exists", "${basedir}/src")),
  "d/src/A.java": "",
  "e/pom.xml": withDefault("e", file("missing", "src")),
  "f/pom.xml": withDefault("f", tag("jdk", "[11,)") + file("exists", "src")),
}, { dependencies: ["a 3", "b 2", "c 3", "d 3", "e 3", "f 2"].map((one) => one.replace(" ", " g:x compile ")) });

reads("the system, the environment, an ignored file and maven.config leave a profile open", {
  "a/pom.xml": withDefault("a", tag("os", tag("family", "unix"))),
  "b/pom.xml": withDefault("b", property("env.CI")),
  "c/pom.xml": withDefault("c", file("exists", "target/x")),
  "c/.gitignore": "target/",
  "d/pom.xml": withDefault("d"),
  "d/.mvn/maven.config": "-Pother",
}, {
  dependencies: [..."abcd"].flatMap((id) => [`${id} g:x compile 2`, `${id} g:x compile 3`]),
  warnings: [..."abcd"].map((id) => `${id}/pom.xml: Not resolved: whether the profile other is active`),
});

reads("of two default profiles the later wins, in properties, dependencies and managed versions", {
  "pom.xml": pom(
    "a 1",
    dependencies("x ${v}", "z"),
    profiles(
      profile("first", BY_DEFAULT, version("1"), dependencies("y 1"), managed("z 1")),
      profile("second", BY_DEFAULT, version("2"), dependencies("y 2 test"), managed("z 2")),
    ),
  ),
}, { dependencies: [". g:x compile 2", ". g:y test 2", ". g:z compile 2", ". g:z managed 2"] });

reads("a parent's profile looks for files in the module, and warns only the modules that it would change", {
  "pom.xml": pom(
    "root 1",
    PARENT,
    version("1"),
    profiles(
      profile("web", file("exists", "web"), dependencies("w 1")),
      profile("new", tag("jdk", "21"), version("2")),
    ),
  ),
  "a/pom.xml": pom("a", parent("root 1"), dependencies("x ${v}")),
  "b/pom.xml": pom("b", parent("root 1")),
  "b/web/index.html": "",
}, {
  dependencies: ["a g:root parent 1", "a g:x compile 1", "a g:x compile 2", "b g:root parent 1", "b g:w compile 1"],
  warnings: ["a/pom.xml: Not resolved: whether the profile new is active"],
});

reads("a profile that must be asked for is listed, with a warning", {
  "pom.xml": pom("a 1", profiles(profile("extra", undefined, dependencies("x 1")))),
}, { dependencies: [". g:x compile 1"], warnings: ["pom.xml: Not resolved: whether the profile extra is active"] });

reads("a dependency on another release of a sibling is no edge", {
  "lib/pom.xml": pom("lib ${revision}", tag("properties", tag("revision", "2.0"))),
  "old/pom.xml": pom("old 1", dependencies("lib 1.0")),
  "same/pom.xml": pom("same 1", dependencies("lib 2.0")),
  "within/pom.xml": pom("within 1", dependencies("lib [1.0,3)")),
  "below/pom.xml": pom("below 1", dependencies("lib [1.0,2.0)")),
  "managed/pom.xml": pom("managed 1", managed("lib 1.5"), dependencies("lib")),
}, {
  dependencies: [
    "below g:lib compile [1.0,2.0)",
    "managed g:lib compile 1.5",
    "managed g:lib managed 1.5",
    "old g:lib compile 1.0",
    "same g:lib compile 2.0",
    "within g:lib compile [1.0,3)",
  ],
  edges: ["same lib compile", "within lib compile"],
});

reads("a sibling whose version the tree does not give is an edge with a warning", {
  "lib/pom.xml": pom("lib ${revision}"),
  "a/pom.xml": pom("a 1", dependencies("lib 1.0")),
}, {
  dependencies: ["a g:lib compile 1.0"],
  edges: ["a lib compile"],
  warnings: ["a/pom.xml: Not resolved: whether g:lib is the one in this tree"],
});

const moduleOf = (name) => tag("modules", tag("module", name));

reads("a profile's modules follow its activation", {
  "pom.xml": pom(
    "root 1",
    PARENT,
    profiles(
      profile("old", tag("jdk", "1.6"), moduleOf("a")),
      profile("any", tag("jdk", "[1.7,)"), moduleOf("b")),
      profile("new", tag("jdk", "[17,)"), moduleOf("c")),
    ),
  ),
  ...Object.fromEntries([..."abc"].map((name) => [`${name}/pom.xml`, pom(`${name} 1`)])),
}, { edges: [". b member", ". c member"], warnings: ["pom.xml: Not resolved: whether the profile new is active"] });
