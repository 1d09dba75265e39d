// Runs the Deno that npm installed for this machine. As a script, it passes its arguments on.
const { spawn } = require("node:child_process");
const process = require("node:process");

function denoPath() {
  const { platform, arch } = process;
  const name = `@deno/${platform}-${arch}${platform === "linux" ? "-glibc" : ""}`;
  try {
    return require.resolve(`${name}/${platform === "win32" ? "deno.exe" : "deno"}`);
  } catch {
    console.error(
      `${name} is not installed. Install again with optional dependencies, on a platform that Deno supports.`,
    );
    process.exit(1);
  }
}

function runDeno(args) {
  const child = spawn(denoPath(), args, { stdio: "inherit" });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
  child.on("exit", (code) => process.exit(code ?? 1));
}

module.exports = { runDeno };
if (require.main === module) runDeno(process.argv.slice(2));
