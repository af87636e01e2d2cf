#!/usr/bin/env node
// Starts the binary, which npm has installed from the optional package for this platform.
const { spawn } = require("node:child_process");
const { constants } = require("node:os");

const name = `minifier-fuzz-${process.platform}-${process.arch}`;

function findBinary() {
  try {
    return require.resolve(`${name}/minifier_fuzz`);
  } catch {
    console.error(`error: the package ${name} is not installed. There is one for Linux with glibc and for macOS, on x64 and arm64: install it too, or leave out --omit=optional.`);
    return process.exit(2);
  }
}

const child = spawn(findBinary(), process.argv.slice(2), { stdio: "inherit" });
// A terminal sends Ctrl-C to both processes, and a second one would end the run at once.
process.on("SIGINT", () => process.stdin.isTTY || child.kill("SIGINT"));
for (const signal of /** @type {const} */ (["SIGTERM", "SIGHUP"])) process.on(signal, () => child.kill(signal));
child.on("error", (error) => {
  console.error(`error: cannot start the binary of ${name}: ${error.message}`);
  process.exit(3);
});
child.on("exit", (status, signal) => process.exit(signal ? 128 + constants.signals[signal] : status));
