import { load, manifest, serveMinifier } from "../minifier-worker.js";

await serveMinifier(async () => {
  const api = await load();
  const [major, minor, patch] = (manifest().version ?? "").split(".").map(Number);
  const lacksCommonJs = major === 1 && (minor < 12 || (minor === 12 && patch === 0));
  return async ({ source, options, source_map }) => {
    if (lacksCommonJs && options.module === "commonjs") options.module = false;
    // This is how its playground runs, so that a link can be tried before it is given.
    if (options.swcrc) return api.transformSync(source, { ...options.swcrc, swcrc: false, configFile: false });
    return api.minifySync(source, { sourceMap: source_map, ...options });
  };
});
