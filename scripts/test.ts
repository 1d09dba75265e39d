// Builds the program under test, then runs the tests against it. Other arguments go to `deno test`.
import { PROJECT_ROOT } from "./project.ts";
import { buildPackage } from "./release/stages.ts";

const binary = Deno.args.includes("--binary");
const chosen = Deno.args.filter((arg) => arg !== "--binary");
const scratch = Deno.makeTempDirSync({ prefix: "packr-test-" });
try {
  const program = Deno.env.get("PACKR_PROGRAM") ?? await buildPackage(scratch, binary ? Deno.build.target : "portable");
  // By default, only what needs nothing but Node.js.
  const paths = chosen.some((arg) => arg.startsWith("tests"))
    ? []
    : binary
    ? ["tests/e2e"]
    : ["--ignore=tests/browser,tests/install,tests/hosts,tests/postgres", "tests"];
  const { code } = await new Deno.Command(Deno.execPath(), {
    args: ["test", "--allow-all", "--no-check", "--parallel", ...paths, ...chosen],
    cwd: PROJECT_ROOT,
    env: { PACKR_PROGRAM: program, PACKR_SCRATCH: scratch },
  }).spawn().status;
  Deno.exitCode = code;
} finally {
  Deno.removeSync(scratch, { recursive: true });
}
