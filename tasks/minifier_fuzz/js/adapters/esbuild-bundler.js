import { load, serveBundler } from "../minifier-worker.js";

await serveBundler(async () => {
  const api = await load();
  // Its child process must not start in a folder that is about to go.
  await api.transform("");
  return async (options) => {
    try {
      const { outputFiles } = await api.build({ logLevel: "silent", absWorkingDir: process.cwd(), write: false, ...options });
      return outputFiles.map((/** @type {any} */ it) => [it.path, it.text]);
    } catch (/** @type {any} */ error) {
      if (error.errors) throw error.errors[0].text;
      // Its child process is gone for good. Ending too gets both restarted.
      console.error(error.message);
      return process.exit(1);
    }
  };
});
