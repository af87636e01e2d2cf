// Runs in Bun itself. Its transpiler minifies as its bundler does, and leaves a script a script.
import { serveMinifier, verifyVersion } from "../minifier-worker.js";

await serveMinifier(async () => {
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
});
