import { isObject } from "../../../platform/json.ts";
import { imageDependency } from "./image.ts";
import { asTable, type Manifest, nonEmptyText, requireTable, type Service, stringsIn } from "./manifest.ts";
import { parseYaml } from "./yaml.ts";

function serviceOf([name, body]: [string, unknown]): Service {
  const { image, build, depends_on } = asTable(body);
  return {
    name,
    // Beside `build`, the image is the name of what is built.
    image: typeof image === "string" && !build ? imageDependency(image, "image") : undefined,
    buildContext: isObject(build) ? nonEmptyText(build.context) ?? "." : nonEmptyText(build),
    dependsOn: isObject(depends_on) ? Object.keys(depends_on) : stringsIn(depends_on),
  };
}

export function readCompose(bytes: Uint8Array): Manifest {
  const services = Object.entries(asTable(requireTable(parseYaml(bytes)).services)).map(serviceOf);
  return { runtime: "compose", ecosystem: "oci", requirements: [], services };
}
