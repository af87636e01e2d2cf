import { load, serveMinifier } from "../minifier-worker.js";

await serveMinifier(async () => {
  const api = await load();
  return async ({ source, options, source_map }) => {
    // This is how its playground runs, so that a link can be tried before it is given.
    if (options.swcrc) return api.transformSync(source, { ...options.swcrc, swcrc: false, configFile: false });
    return api.minifySync(source, { sourceMap: source_map, ...options });
  };
});
