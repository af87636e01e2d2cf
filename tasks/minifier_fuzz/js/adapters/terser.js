import { load, serveMinifier } from "../minifier-worker.js";

await serveMinifier(async () => {
  const api = await load();
  return async ({ source, options, source_map }) => {
    const result = await api.minify(source, { sourceMap: source_map, ...options });
    // Before 5 it returns its errors.
    if (result.error) throw result.error;
    return result;
  };
});
