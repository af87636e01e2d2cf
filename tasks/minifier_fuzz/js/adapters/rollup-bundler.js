// Rollup, and Rolldown, which has its API.
import { load, serveBundler } from "../minifier-worker.js";

await serveBundler(async () => {
  const api = await load();
  return async (/** @type {any} */ { output, ...input }) => {
    // Rolldown reads the current folder only once.
    const place = api.rolldown ? { cwd: process.cwd() } : {};
    const bundle = await (api.rolldown ?? api.rollup)({ logLevel: "silent", ...place, ...input });
    try {
      return (await bundle.generate(output)).output.map((/** @type {any} */ it) => [it.fileName, it.code]);
    } catch (/** @type {any} */ error) {
      throw error.errors?.[0].message ?? error;
    } finally {
      await bundle.close();
    }
  };
});
