import { load, manifest, serveMinifier } from "../minifier-worker.js";

await serveMinifier(async () => {
  const api = await load();
  const [major, minor] = (manifest().version ?? "").split(".").map(Number);
  const isBefore = (/** @type {number} */ other) => major === 0 && minor < other;
  return async ({ source, goal, options, source_map }) => {
    // Before 0.95.0 it refuses a boolean here, and any object turns the removal off.
    if (isBefore(95) && typeof options.compress?.unused === "boolean") delete options.compress.unused;
    // 0.77.1 to 0.78.0 read `.js` as a module, and no release before 0.109.0 tells `.cjs` from a script.
    const extension = options.module ? "mjs" : (goal === "common-js" || isBefore(79) ? "cjs" : "js");
    const result = (api.minifySync ?? api.minify)(`input.${extension}`, source, { sourcemap: source_map, ...options });
    if (result.errors?.length) throw result.errors[0].message;
    return result;
  };
});
