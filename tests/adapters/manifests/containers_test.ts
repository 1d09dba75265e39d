import assert from "node:assert/strict";
import * as fc from "fast-check";
import { readDockerfile } from "../../../src/adapters/gape/manifests/dockerfile.ts";
import { SEED } from "../../support/random.ts";
import { reads } from "./reading.ts";

const imagesIn = (text) =>
  readDockerfile(new TextEncoder().encode(text)).requirements.map(({ name, version }) => `${name} ${version}`.trim());

const DOCKERFILES = {
  "several here-documents": ["FROM a\nRUN <<-'A' cat && cat <<B\n\tFROM x\n\tA\nFROM y\n B\nB\nFROM b", ["a", "b"]],
  "what only looks like a here-document": ['FROM a\nRUN echo "<<X" $((1 << 2)) <<<y\nENV A <<B\nFROM b', ["a", "b"]],
  "continued lines": ["from \\\n# note\n\n a:\\\n1 as s\nRUN x \\ \nFROM y\nFROM S", ["a 1"]],
  "the escape directive": ["# syntax=d\n# escape=`\nFROM `\n a\nWORKDIR c:\\\nFROM b", ["a", "b"]],
  "a late escape directive": ["# note\n# escape=`\nFROM a\nRUN x \\\nFROM b", ["a"]],
  "defaults": ['ARG R A=1 S=""\nARG B="i:${A}"\nFROM ${R:+$R/}$B$S\nARG A=2\nFROM j:${N:-${A}}', ["i 1", "j 1"]],
  "files from images": [
    "FROM a AS s\nCOPY --from=0 . .\nCOPY --from=u:1 . .\nRUN --mount=type=bind,from=s x --from=y",
    [
      "a",
      "u 1",
    ],
  ],
  "an argument that a stage takes up": ["ARG V=1\nFROM a\nARG V\nRUN --mount=from=u:$V x", ["a", "u 1"]],
  "a registry's port": ["FROM localhost:5000/a\nFROM h:5000/b:2", ["localhost:5000/a", "h:5000/b 2"]],
  "an image that begins like a stage": ["FROM a AS py-base\nFROM py$V:3", ["a", "py$V 3"]],
  "arithmetic beside a here-document": ["FROM a\nRUN x $((1 << 2)) << E && y $((3))\nfrom os import path\nE", ["a"]],
  "a stage for each platform": ["FROM a AS on-amd64\nFROM on-$TARGETARCH", ["a"]],
};

for (const [name, [text, images]] of Object.entries(DOCKERFILES)) {
  Deno.test(`a Dockerfile with ${name}`, () => assert.deepEqual(imagesIn(text), images));
}

Deno.test("nothing inside a here-document is an instruction", () => {
  const line = fc.oneof(fc.constantFrom("FROM x", "RUN <<OTHER", "# END", "x \\", " END", ""), fc.string());
  fc.assert(
    fc.property(fc.array(line.filter((one) => one !== "END")), fc.constantFrom("\n", "\r\n"), (body, newline) => {
      assert.deepEqual(imagesIn(["FROM a", "COPY <<END /f", ...body, "END", "FROM b"].join(newline)), ["a", "b"]);
    }),
    { seed: SEED },
  );
});

reads("a Dockerfile has many names, and an argument with no default is a warning", {
  "Containerfile": "FROM a:$TAG",
  "api.dockerfile": "FROM b",
  "Dockerfile.ubuntu-22.04": "FROM c",
  "Dockerfile.dev.dockerignore": "FROM d",
  "dockerfile.go": "FROM e",
}, {
  dependencies: [". a base $TAG", ". b base", ". c base"],
  warnings: ["Containerfile: Not resolved: a variable in a"],
});

reads("Compose follows include and extends, with paths relative to their own file", {
  "compose.yml": `include: [infra/db.yml, {path: [mail/compose.yml]}]
services:
  web: {extends: {file: app/base.yml, service: base}, depends_on: [db, mail], links: ["gone:alias"]}
  loop: {extends: loop}`,
  "infra/db.yml": "include: [../compose.yml]\nservices: {db: {image: 'pg:${V:-17}'}}",
  "mail/compose.yml": "services: {mail: {image: m}}",
  "app/base.yml": "services: {base: {build: ., image: built}}",
  "app/Dockerfile": "FROM scratch",
}, {
  dependencies: ["#db pg image 17", "mail/#mail m image"],
  edges: ["#web #db depends_on", "#web app build_context", "#web mail/#mail depends_on"],
  warnings: ["compose.yml: Not resolved: the service gone; the service loop"],
});

reads("an included project has one folder for its paths: the one it is given, or that of its first file", {
  "compose.yml": "include: [{path: x/a.yml, project_directory: .}, {path: [x/b.yml, y/c.yml]}]",
  "x/a.yml": "services: {a: {build: app}}",
  "x/b.yml": "services: {}",
  "y/c.yml": "services: {c: {build: app}}",
  "app/Dockerfile": "FROM scratch",
  "x/app/Dockerfile": "FROM scratch",
}, { edges: ["#a app build_context", "#c x/app build_context"] });

reads("the name of an awaited service may be a variable, and what follows !reset is no value", {
  "compose.yml": `services:
  a: {image: i, build: !reset null, depends_on: ["\${D:-b}"], links: ["\${L:-c}:alias"]}
  b: {image: !reset null}
  c: {}`,
}, { dependencies: ["#a i image"], edges: ["#a #b depends_on", "#a #c depends_on"] });
