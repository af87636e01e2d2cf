import { load, serveMinifier } from "../minifier-worker.js";

await serveMinifier(async () => {
  const api = await load();
  return async ({ source, options, source_map }) => api.minifySync(source, { sourceMap: source_map, ...options });
});
