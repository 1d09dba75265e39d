// The images, contexts and awaited services are those that `docker-compose config` of Compose 5.5.1 gave.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parse, stringify } from "yaml";
import { parseYaml } from "../../../src/adapters/gape/manifests/yaml.ts";
import { SEED } from "../../support/random.ts";
import { reads } from "./reading.ts";

const OTHERS = "b: {image: b}, c: {image: c}";
const OTHER_IMAGES = ["#b b image", "#c c image"];
const names = Array.from({ length: 25 }, (_, n) => `s${n + 10}`);

reads("25 services share an anchor that holds other anchors", {
  "compose.yml": `x-env: &env {A: "1"}
x-log: &log {driver: local}
x-base: &base {environment: *env, labels: *env, annotations: *env, logging: *log, sysctls: *env}
x-app: &app {<<: *base, image: "app:1", depends_on: [db]}
services:
  db: {<<: [*base], image: pg}
${names.map((name) => `  ${name}: {<<: *app}`).join("\n")}`,
}, {
  dependencies: ["#db pg image", ...names.map((name) => `#${name} app image 1`)],
  edges: names.map((name) => `#${name} #db depends_on`),
});

const levels = (of) => Array.from({ length: 30 }, (_, n) => `x-${n + 1}: &a${n + 1} ${of(Array(9).fill(`*a${n}`))}`);

reads("an expansion bomb is refused, whether of lists, merges or long texts", {
  "a/compose.yml": ["x-0: &a0 [x]", ...levels((aliases) => `[${aliases}]`)].join("\n"),
  "b/compose.yml": ["x-0: &a0 {x: 1}", ...levels((aliases) => `{<<: [${aliases}]}`)].join("\n"),
  "c/compose.yml": `x-0: &a ${"x".repeat(64_000)}\nservices: {a: {links: [${Array(1000).fill("*a")}]}}`,
  "d/compose.yml": "services: &a {a: *a}",
}, {
  warnings: [
    ...["a", "b", "c"].map((one) => `${one}/compose.yml: Its aliases expand to over 1000000 values`),
    "d/compose.yml: It could not be parsed at line 1",
  ],
});

Deno.test("any value, with aliases for its repeated parts, is read as the YAML library reads it", () => {
  const property = fc.property(fc.jsonValue(), (part) => {
    const text = stringify({ first: part, again: [part, { part }] });
    assert.deepEqual(parseYaml(new TextEncoder().encode(text)), parse(text));
  });
  fc.assert(property, { seed: SEED });
});

reads("the documents of one file merge in order, and share anchors", {
  "compose.yml": `---
services: {a: {image: old, depends_on: [b]}, b: &b {image: b}, gone: {image: g}}
---
services: {a: {image: "new:2", depends_on: [c]}, c: *b, gone: !reset null}`,
}, {
  dependencies: ["#a new image 2", "#b b image", "#c b image"],
  edges: ["#a #b depends_on", "#a #c depends_on"],
});

reads("the override file replaces, resets and adds to the default file", {
  "compose.yml": `services: {${OTHERS}, d: {image: "d:1", depends_on: [b, c]}, e: {build: app, links: [b]},
    f: {build: app}, g: {image: g, network_mode: "service:b"}, gone: {image: x}}`,
  "compose.override.yml": `services:
  d: {image: "d:2", depends_on: {b: !reset null}}
  e: {build: !reset null, image: e, links: !override [c]}
  f: {build: {target: dev}, image: built}
  g: !override {image: h}
  gone: !reset null`,
  "app/Dockerfile": "FROM scratch",
}, {
  dependencies: [...OTHER_IMAGES, "#d d image 2", "#e e image", "#g h image"],
  edges: ["#d #c depends_on", "#e #c depends_on", "#f app build_context"],
});

reads("the tags take away what a service extends, also through an alias", {
  "compose.yml": `x-reset: &reset {depends_on: !reset []}
x-only: &only !override [c]
services:
  a: {image: a, build: app, depends_on: [b]}
  b: {image: b}
  c: {image: c}
  d: {extends: a, build: !reset null, depends_on: *only}
  e: {extends: d, <<: *reset}
  f: {extends: {file: app/base.yml, service: base}}
  g: !override {extends: d, image: g}`,
  "app/base.yml": "services: {base: {build: {target: x}, links: [b]}}\n---\nservices: {base: {links: !override [c]}}",
  "app/Dockerfile": "FROM scratch",
}, {
  dependencies: [...OTHER_IMAGES, "#d a image", "#e a image", "#g g image"],
  edges: [
    "#a #b depends_on",
    "#a app build_context",
    "#d #c depends_on",
    "#f #c depends_on",
    "#f . build_context",
    "#g #c depends_on",
  ],
});

reads("the files of one include merge, and the includer may change or extend their services", {
  "compose.yml": "include: [{path: [compose.db.yml, more.yml]}]\nservices: {b: {image: mine}, d: {extends: c}}",
  "compose.db.yml": `services: {a: {image: a, depends_on: [b]}, ${OTHERS}}`,
  "more.yml": "services: {a: {depends_on: !override [c]}}",
}, { dependencies: ["#a a image", "#b mine image", "#c c image", "#d c image"], edges: ["#a #c depends_on"] });

reads("a tag in a file that only -f would merge is a warning", {
  "compose.yml": `services: {${OTHERS}}`,
  "compose.prod.yml": "services: {b: !reset null}",
}, {
  dependencies: OTHER_IMAGES,
  warnings: ["compose.prod.yml: Not resolved: what !reset or !override takes from other files, which depends on -f"],
});

reads("the default file keeps its own settings when another includes and changes it", {
  "compose.yml": "services: {a: {image: 'a:1'}}",
  "compose.prod.yml": "include: [compose.yml]\nservices: {a: {image: !override 'a:2'}}",
}, { dependencies: ["#a a image 1", "#a a image 2"] });

reads("a carriage return alone ends a line", { "compose.yml": "services:\r  a:\r    image: a\r" }, {
  dependencies: ["#a a image"],
});
