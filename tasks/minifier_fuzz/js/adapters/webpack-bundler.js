// webpack, and Rspack, which has its API.
import os from "node:os";
import { promisify } from "node:util";
import { load, manifest, serveBundler } from "../minifier-worker.js";

// With more cores, webpack starts a thread to minify each small bundle.
os.availableParallelism = () => 1;

await serveBundler(async () => {
  // A package without `main` can be found only by its name.
  const api = await (manifest().main ? load() : load(manifest().name));
  return async (options) => {
    const compiler = (api.rspack ?? api.webpack ?? api.default)({ context: process.cwd(), ...options });
    compiler.hooks.shouldEmit.tap("in-memory", () => false);
    try {
      const { compilation } = await promisify(compiler.run.bind(compiler))();
      if (compilation.errors.length > 0) throw compilation.errors[0].message;
      return compilation.getAssets().map((/** @type {any} */ it) => [it.name, String(it.source.source())]);
    } finally {
      await promisify(compiler.close.bind(compiler))();
    }
  };
});
