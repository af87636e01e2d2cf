import { load, serveMinifier } from "../minifier-worker.js";

await serveMinifier(async () => {
  const api = await load();
  return async ({ source, options, source_map }) => {
    try {
      return await api.transform(source, { logLevel: "silent", sourcemap: source_map, ...options });
    } catch (/** @type {any} */ error) {
      if (error.errors) throw error.errors[0].text;
      // Its child process is gone for good. Ending too gets both restarted.
      console.error(error.message);
      return process.exit(1);
    }
  };
});
