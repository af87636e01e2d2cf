import { load, serveMinifier } from "../minifier-worker.js";

await serveMinifier(async () => {
  const api = await load();
  return async ({ source, options, source_map }) => {
    const all = { sourceMap: source_map, ...options };
    let result = api.minify(source, all);
    // Before 3.16.0 every input is a script.
    if (!options.module && result.error?.message === "`module` is not a supported option") {
      delete all.module;
      result = api.minify(source, all);
    }
    if (result.error) throw result.error;
    return result;
  };
});
