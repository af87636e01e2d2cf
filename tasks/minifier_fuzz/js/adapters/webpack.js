import { load, serveMinifier } from "../minifier-worker.js";

await serveMinifier(async () => {
  const { default: minify } = await load("./lib/javascript/js-minify.js");
  // Any map of the input makes it give one of the output. A build also extracts comments.
  return ({ source, options, source_map }) => minify({ "input.js": source }, source_map ? {} : undefined, options, true);
});
