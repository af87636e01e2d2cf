import { load, serveMinifier } from "../minifier-worker.js";

/** What the bundler refuses on purpose, or warns that it cannot keep. */
const NOT_FOR_BUNDLING = ["ILLEGAL_REASSIGNMENT", "ASSIGN_TO_IMPORT", "EVAL", "COMMONJS_VARIABLE_IN_ESM"];

await serveMinifier(async () => {
  const [{ minifySync }, { rolldown }] = [await load("rolldown/utils"), await load("rolldown")];

  /** @type {(source: string, goal: string, options: any) => {code: string, map?: unknown}} */
  function minify(source, goal, options) {
    const extension = options.module ? "mjs" : (goal === "common-js" ? "cjs" : "js");
    const result = minifySync(`input.${extension}`, source, options);
    if (result.errors?.length) throw result.errors[0].message;
    return result;
  }

  /** @type {(source: string) => Promise<string | undefined>} */
  async function removeDeadCode(source) {
    const input = "input.mjs";
    const only = (/** @type {string} */ answer) => (/** @type {string} */ id) => (id === input ? answer : null);
    let isForBundling = true;
    const bundle = await rolldown({
      input,
      // The bundler brings in helpers of its own, and a build has those inside it.
      external: (/** @type {string} */ id) => id !== input && !id.includes("@oxc-project"),
      platform: "neutral",
      plugins: [{ name: "input", resolveId: only(input), load: only(source) }],
      onLog(/** @type {string} */ _, /** @type {{code: string}} */ { code }) {
        if (NOT_FOR_BUNDLING.includes(code)) isForBundling = false;
      },
    });
    try {
      const { output } = await bundle.generate({ format: "esm", minify: "dce-only" });
      // It takes a module that only mentions `module` or `exports` for CommonJS, which oxc does not.
      const isWrapped = output[0].code.includes("require_input") && !source.includes("require_input");
      return isForBundling && !isWrapped ? output[0].code : undefined;
    } catch (/** @type {any} */ error) {
      if (error.errors?.some((/** @type {any} */ it) => NOT_FOR_BUNDLING.includes(it.code))) return undefined;
      // The first line has the message, in colour, and the rest quotes the input.
      // oxlint-disable-next-line no-control-regex
      throw String(error.errors?.[0].message ?? error.message).replace(/\u001b\[[\d;]*m/g, "").split("\n")[0];
    } finally {
      await bundle.close();
    }
  }

  return async ({ source, goal, options, source_map, bundles }) => {
    const code = bundles ? await removeDeadCode(source) : undefined;
    if (code === undefined) return minify(source, goal, { sourcemap: source_map, ...options });
    return options.mangle ? minify(code, goal, { ...options, compress: false }) : { code };
  };
});
