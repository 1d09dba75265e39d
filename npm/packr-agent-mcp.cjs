#!/usr/bin/env node
const { join } = require("node:path");
const process = require("node:process");
const { denoFlags } = require("../package.json");
const { runDeno } = require("./deno.cjs");

const program = join(__dirname, "..", "dist", "portable", "packr-agent-mcp.js");
runDeno(["run", ...denoFlags[process.platform === "win32" ? "windows" : "unix"], program, ...process.argv.slice(2)]);
