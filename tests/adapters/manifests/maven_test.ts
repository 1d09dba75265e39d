import assert from "node:assert/strict";
import { dependencies, managed, parent, pom, tag } from "./poms.ts";
import { linesOf, reads, treeOf } from "./reading.ts";

reads("a module inherits properties, managed versions and dependencies, and overrides a property", {
  "pom.xml": pom("root 1", tag("modules", tag("module", "a/pom.xml"))),
  "base/pom.xml": pom(
    "base 1",
    tag("properties", "<v>1</v><w>${v}.5</w>"),
    managed("x ${w} test"),
    dependencies("y 3"),
  ),
  "a/pom.xml": pom("a", parent("base 1"), tag("properties", "<v>2</v>"), dependencies("x")),
}, {
  dependencies: [
    "a g:base parent 1",
    "a g:x test 2.5",
    "a g:y compile 3",
    "base g:x managed 1.5",
    "base g:y compile 3",
  ],
  edges: [". a member"],
});

reads("a BOM in the tree gives versions by its own properties", {
  "bom/pom.xml": pom("bom 1", tag("properties", "<v>7</v>"), managed("x ${v}")),
  "a/pom.xml": pom("a 1", tag("properties", "<v>0</v>"), managed("bom ${project.version} import"), dependencies("x")),
}, { dependencies: ["a g:bom managed 1", "a g:x compile 7", "bom g:x managed 7"] });

reads("the POM above is no parent if its version differs", {
  "pom.xml": pom("base 2", managed("x 9")),
  "a/pom.xml": pom("a", parent("base 1"), dependencies("x")),
}, {
  dependencies: [". g:x managed 9", "a g:base parent 1", "a g:x compile"],
  warnings: ["a/pom.xml: Not resolved: the version of g:x"],
});

Deno.test("parents and properties that refer to each other, or multiply, end in a warning", async () => {
  const doubling = Array.from({ length: 30 }, (_, n) => tag(`p${n}`, `\${p${n + 1}}`.repeat(9))).join("");
  const { warnings } = await linesOf(treeOf({
    "a/pom.xml": pom("a 1", parent("b 1"), tag("properties", "<v>${w}</v><w>${v}</w>" + doubling)),
    "b/pom.xml": pom("b 1", parent("a 1"), dependencies("x ${v}", "y ${p0}")),
  }));
  assert.equal(warnings[1], "b/pom.xml: Not resolved: a variable in g:x; a variable in g:y");
});

reads("of a dependency that one POM declares twice, the last counts", {
  "pom.xml": pom("root 1", dependencies("x 1", "x 2 test")),
}, { dependencies: [". g:x test 2"] });

reads("a parent with no coordinates is a warning, and no dependency", {
  "a/pom.xml": pom("a", "<parent/>"),
  "b/pom.xml": pom("b", tag("parent", tag("relativePath", ".."))),
}, { warnings: ["a/pom.xml: Not resolved: the parent", "b/pom.xml: Not resolved: the parent"] });
