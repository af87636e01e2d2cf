import { load, serveMinifier } from "../minifier-worker.js";

await serveMinifier(async () => {
  const { experiments } = await load("@rspack/core");
  return async ({ source, options, source_map }) => experiments.swc.minifySync(source, { sourceMap: source_map, ...options });
});
