// Adds a plugin to every build that Vite configures.
const path = require("node:path");
const { settings, merged, asFields, packageFolder, terserOptions, refuseOutside, finish } = require("./shared.cjs");

const NAME = "minifier_fuzz";

/** `settings.change` as a configuration. @type {(build: any, hasRolldown: boolean) => any} */
function configOfChange(build, hasRolldown) {
  const { options, keep_names, minifier_off, passes_off } = settings.change;
  const inBundler = (/** @type {object} */ it) => ({ build: { [hasRolldown ? "rolldownOptions" : "rollupOptions"]: it } });
  const minifier = typeof build?.minify === "string" ? build.minify : (hasRolldown ? "oxc" : "esbuild");
  const hasOptions = Object.keys(options).length > 0;
  const ofMinifier = {
    oxc: [
      hasOptions && inBundler({ output: { minify: { compress: true, mangle: true, ...options } } }),
      keep_names && inBundler({ output: { keepNames: true } }),
    ],
    terser: [(hasOptions || keep_names) && { build: { terserOptions: terserOptions() } }],
    esbuild: [hasOptions && { esbuild: options }, keep_names && { esbuild: { keepNames: true } }],
  }[/** @type {"oxc"} */ (minifier)];
  const parts = [
    minifier_off && { build: { minify: false } },
    // `build.minify: false` leaves oxc's dead-code pass on.
    minifier_off && hasRolldown && inBundler({ output: { minify: false } }),
    passes_off.includes("treeshake") && inBundler({ treeshake: false }),
    passes_off.includes("inlineConst") && inBundler({ optimization: { inlineConst: false } }),
    ...(ofMinifier ?? []),
  ];
  return parts.filter(Boolean).reduce(merged, {});
}

/** @type {(config: any, build: any, output: any, vite: string) => import("./shared.cjs").Report["minifier"]} */
function minifierOf(config, build, output, vite) {
  const of = (/** @type {string} */ name) => ({ name, folder: packageFolder(name, vite, config.root) });
  const target = build.target || undefined;
  if (build.minify === "terser") return { ...of("terser"), options: { safari10: true, ...build.terserOptions, maxWorkers: undefined } };
  if (build.minify === "esbuild") {
    const own = Object.entries(config.esbuild || {}).filter(([key]) => /^(minify.|keepNames|drop|pure|mangle|supported)/.test(key));
    return { ...of("esbuild"), options: { target, treeShaking: true, ...Object.fromEntries(own) } };
  }
  if (!output.minify) return null;
  if (output.minify === "dce-only") return { ...of("rolldown"), options: { mangle: false }, dead_code_only: true };
  const { compress = true, mangle } = output.minify;
  return { ...of("rolldown"), options: { compress: compress && { target, ...compress }, mangle }, keep_names: Boolean(output.keepNames) };
}

/** @param {string} vite The folder of the package. */
function plugin(vite) {
  const { version, dependencies } = require(path.join(vite, "package.json"));
  const hasRolldown = "rolldown" in dependencies;
  /** @type {any} */
  let config;
  let snippet = "";
  /** By format, since a library has several. @type {Map<string, import("./shared.cjs").Report>} */
  const reports = new Map();
  const last = (/** @type {(this: any, ...values: any[]) => unknown} */ handler) => ({ order: "post", handler });
  const formatOf = (/** @type {any} */ { format }) => (/^(es|module)/.test(format) ? "module" : (format === "cjs" ? "common-js" : "script"));
  return {
    name: NAME,
    enforce: "post",
    config: last((given) => {
      const patch = configOfChange(given.build, hasRolldown);
      snippet = asFields(patch);
      if (hasRolldown && given.build?.rollupOptions) given.build.rolldownOptions ??= given.build.rollupOptions;
      for (const [key, value] of Object.entries(merged(patch, settings.unminified ? { build: { sourcemap: "hidden" } } : {}))) {
        given[key] = merged(given[key], value);
      }
      if (hasRolldown && given.build?.rolldownOptions) given.build.rollupOptions = given.build.rolldownOptions;
    }),
    configResolved(/** @type {any} */ resolved) {
      config = resolved;
      for (const { build } of [config, ...Object.values(config.environments ?? {})]) refuseOutside(path.resolve(config.root, build.outDir));
      const minifying = config.plugins.filter((/** @type {any} */ it) => ["vite:terser", "vite:esbuild-transpile"].includes(it.name));
      if (settings.unminified) for (const it of minifying) it.renderChunk = () => null;
    },
    outputOptions: last(function (output) {
      refuseOutside(output.dir);
      const { build } = this.environment?.config ?? config;
      const passes = hasRolldown ? ["inlineConst", "treeshake"] : ["treeshake"];
      const report = { bundler: `Vite ${version}`, minifier: minifierOf(config, build, output, vite), passes, snippet };
      reports.set(formatOf(output), report);
      if (settings.only_report && report.minifier) finish(report, []);
      // The minifier reads the annotations.
      return settings.unminified && hasRolldown ? { ...output, minify: false, comments: { annotation: true } } : null;
    }),
    writeBundle: last((output, bundle) => {
      const format = formatOf(output);
      const chunks = Object.values(bundle).filter((it) => it.type === "chunk");
      const report = /** @type {import("./shared.cjs").Report} */ (reports.get(format));
      finish(report, chunks.map((it) => ({ file: path.resolve(output.dir, it.fileName), format })));
    }),
  };
}

/** Vite's `resolveConfig` with the plugin. @type {(resolveConfig: Function, vite: string) => Function} */
module.exports = (resolveConfig, vite) => (/** @type {any} */ config, /** @type {string} */ command, /** @type {unknown[]} */ ...rest) => {
  const plugins = config.plugins ?? [];
  const lacksIt = command === "build" && !plugins.some((/** @type {any} */ it) => it?.name === NAME);
  return resolveConfig(lacksIt ? { ...config, plugins: [...plugins, plugin(vite)] } : config, command, ...rest);
};
