// Runs in Bun itself. Its transpiler minifies as its bundler does, and leaves a script a script.
import { readSync, writeSync } from "node:fs";
import { isBundler, serveBundler, serveMinifier, verifyVersion } from "../minifier-worker.js";

/** Bun cannot open a socket on a descriptor, so this blocks on it. @type {typeof import("../channel.js").serve} */
async function serveBlocking(start) {
  const send = (/** @type {unknown} */ value) => {
    const bytes = Buffer.from(JSON.stringify(value) + "\n");
    for (let sent = 0; sent < bytes.length; ) sent += writeSync(0, bytes, sent);
  };
  const answer = await start().catch((error) => send(error.message));
  if (!answer) return;
  send("ready");
  const buffer = Buffer.alloc(1 << 16);
  for (let length, chunks = []; (length = readSync(0, buffer)) > 0; ) {
    chunks.push(Buffer.from(buffer.subarray(0, length)));
    // oxlint-disable-next-line no-await-in-loop
    if (buffer[length - 1] === 10) send(await answer(JSON.parse(Buffer.concat(chunks.splice(0)).toString())));
  }
}

async function startBundler() {
  const { build, version } = /** @type {any} */ (globalThis).Bun;
  verifyVersion(version);
  return async (/** @type {any} */ options) => {
    const { success, logs, outputs } = await build({ ...options, outdir: undefined, throw: false });
    if (!success) throw logs[0];
    return Promise.all(outputs.map(async (/** @type {any} */ it) => [it.path, await it.text()]));
  };
}

/** @returns {Promise<import("../minifier-worker.js").Minify>} */
async function startMinifier() {
  const { Transpiler, version } = /** @type {any} */ (globalThis).Bun;
  verifyVersion(version);
  /** Making one costs far more than using it. @type {Map<string, any>} */
  const transpilers = new Map();
  return async ({ source, options }) => {
    const key = JSON.stringify(options);
    if (!transpilers.has(key)) transpilers.set(key, new Transpiler(options));
    try {
      return { code: transpilers.get(key).transformSync(source) };
    } catch (/** @type {any} */ error) {
      throw error.errors?.[0] ?? error;
    }
  };
}

await (isBundler ? serveBundler(startBundler, serveBlocking) : serveMinifier(startMinifier, serveBlocking));
