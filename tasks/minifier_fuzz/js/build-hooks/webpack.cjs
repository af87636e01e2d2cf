// Steps into every build of webpack or Rspack, once the configuration has its defaults.
const fs = require("node:fs");
const path = require("node:path");
const { settings, merged, asCode, asFields, packageFolder, terserOptions, refuseOutside, finish } = require("./shared.cjs");

/** The broadest come last. */
const PASSES = ["inlineExports", "mangleExports", "innerGraph", "sideEffects", "concatenateModules", "usedExports"];
/** The minifiers that the minimizer plugins can call, by the name of their function. @type {Record<string, [string, string]>} */
const MINIFIERS = {
  terserMinify: ["terser", "terser"],
  swcMinify: ["swc", "@swc/core"],
  esbuildMinify: ["esbuild", "esbuild"],
  uglifyJsMinify: ["uglify", "uglify-js"],
  jsMinify: ["webpack", "webpack"],
};

/**
 * A minifier, with its options. `change` applies the change to it, and returns the configuration that does so.
 * @typedef {{name: string, folder: string, options: any, change: () => string}} Found
 */

/** SWC keeps names in each stage by itself. */
function swcOptions() {
  const { options, keep_names } = settings.change;
  const names = { keep_classnames: true, keep_fnames: true };
  return merged(keep_names ? { compress: names, mangle: names } : {}, options);
}

/** @type {(compiler: any, folder: string) => Found | undefined} */
function ofRspack(compiler, folder) {
  const { minimizer } = compiler.options.optimization;
  const at = minimizer.findIndex((/** @type {any} */ it) => it?.name === "SwcJsMinimizerRspackPlugin");
  if (at < 0) return undefined;
  const [given] = minimizer[at]._args;
  const own = given?.minimizerOptions ?? {};
  const ecma = own.ecma ?? Math.min(compiler.target?.esVersion ?? 5, 2024);
  const compress = own.compress !== false && { passes: 2, ecma, ...own.compress };
  const change = () => {
    const minimizerOptions = merged(own, swcOptions());
    minimizer[at] = new minimizer[at].constructor({ ...given, minimizerOptions });
    const plugin = `new rspack.SwcJsMinimizerRspackPlugin(${asCode({ ...given, minimizerOptions })})`;
    return `minimizer: [\n  ${plugin.replaceAll("\n", "\n  ")},\n  new rspack.LightningCssMinimizerRspackPlugin(),\n],`;
  };
  return { name: "rspack", folder, options: { ecma, compress, mangle: own.mangle, format: { comments: false, ...own.format } }, change };
}

/** What the minimizer plugins pass as `ecma`. @param {Record<string, boolean>} has */
function editionOf(has) {
  const any = (/** @type {string} */ names) => names.split(" ").some((name) => has[name]);
  if (any("bigIntLiteral dynamicImport dynamicImportInWorker globalThis optionalChaining")) return 2020;
  if (has.asyncFunction) return 2017;
  return any("arrowFunction const destructuring forOf methodShorthand module templateLiteral") ? 2015 : 5;
}

/** @type {(compiler: any, webpack: string) => Found | undefined} */
function ofWebpack({ options: { optimization, output, plugins, context } }, webpack) {
  const helper = ["minimizer-webpack-plugin", "terser-webpack-plugin"].find((name) => packageFolder(name, webpack)) ?? "";
  const ecma = editionOf(output.environment);
  for (const plugin of [...optimization.minimizer, ...plugins].filter((it) => it?.options?.minimizer)) {
    const { minimizer } = plugin.options;
    const functions = [minimizer.implementation].flat().map((it) => it?.export ?? it?.name);
    const at = functions.findIndex((name) => name in MINIFIERS);
    if (at < 0) continue;
    const [name, npm] = MINIFIERS[functions[at]];
    const own = (Array.isArray(minimizer.options) ? minimizer.options[at] : minimizer.options) ?? {};
    const change = () => {
      const { options, keep_names } = settings.change;
      const more = name === "swc" ? swcOptions() : (name === "esbuild" ? { ...options, ...(keep_names && { keepNames: true }) } : terserOptions());
      minimizer.options = Array.isArray(minimizer.options) ? minimizer.options.with(at, merged(own, more)) : merged(own, more);
      const changed = `new ${plugin.constructor.name}(${asCode({ terserOptions: merged(own, more) })})`;
      return `// Keep your other minimizers, and the other options of this one.\nminimizer: [${changed}],`;
    };
    const folder = packageFolder(npm, packageFolder(helper, webpack), context);
    return { name, folder, options: { ...(!["esbuild", "uglify"].includes(name) && { ecma }), ...own }, change };
  }
  // webpack's default is a plain object.
  const at = optimization.minimizer.findIndex((/** @type {any} */ it) => it?.constructor === Object);
  if (at < 0) return undefined;
  const own = optimization.minimizeOptions?.javascript ?? { compress: { passes: 2 } };
  const options = merged(own, terserOptions());
  if (fs.existsSync(path.join(webpack, "lib/javascript/js-minify.js"))) {
    const change = () => {
      optimization.minimizeOptions.javascript = options;
      return asFields({ minimizeOptions: { javascript: options } });
    };
    return { name: "webpack", folder: webpack, options: { ecma, ...own }, change };
  }
  const change = () => {
    optimization.minimizer[at] = new (require(packageFolder(helper, webpack)))({ terserOptions: options });
    return `minimizer: [new (require("${helper}"))(${asCode({ terserOptions: options })})],`;
  };
  return { name: "terser", folder: packageFolder("terser", packageFolder(helper, webpack)), options: { ecma, ...own }, change };
}

/** Keeps the minifier from every asset, and adds source maps that name whole paths. @param {any} compiler */
function leaveUnminified(compiler) {
  compiler.options.devtool = "hidden-source-map";
  Object.assign(compiler.options.output, { sourceMapFilename: "[file].map", devtoolModuleFilenameTemplate: "[absolute-resource-path]" });
  compiler.hooks.compilation.tap("minifier_fuzz", (/** @type {any} */ compilation) => {
    const stage = compiler.webpack.Compilation.PROCESS_ASSETS_STAGE_OPTIMIZE_SIZE - 1;
    compilation.hooks.processAssets.tap({ name: "minifier_fuzz", stage }, () => {
      for (const { name, source, info } of compilation.getAssets()) compilation.updateAsset(name, source, { ...info, minimized: true });
    });
  });
}

/** @type {(compiler: any, folder: string) => void} */
function prepare(compiler, folder) {
  const { optimization, output } = compiler.options;
  const { options, keep_names, minifier_off, passes_off } = settings.change;
  const { name, version } = require(path.join(folder, "package.json"));
  refuseOutside(output.path);
  const found = optimization.minimize ? (name === "webpack" ? ofWebpack : ofRspack)(compiler, folder) ?? { name: "", folder: "", options: {}, change: () => "" } : null;
  const passes = PASSES.filter((pass) => optimization[pass]);
  const off = Object.fromEntries([...passes_off, ...(minifier_off ? ["minimize"] : [])].map((key) => [key, false]));
  Object.assign(optimization, off);
  const lines = [asFields(off), (keep_names || Object.keys(options).length > 0) && found?.change()].filter(Boolean);
  const snippet = `optimization: {\n  ${lines.join("\n").replaceAll("\n", "\n  ")}\n},`;
  const report = { bundler: `${name === "webpack" ? name : "Rspack"} ${version}`, minifier: found, passes, snippet };
  if (settings.only_report && found) finish(report, []);

  compiler.options.cache = false;
  if (settings.unminified) leaveUnminified(compiler);
  compiler.hooks.afterEmit.tap("minifier_fuzz", (/** @type {any} */ compilation) => {
    const assets = [...new Set([...compilation.chunks].flatMap((chunk) => [...chunk.files]))];
    const chunks = assets.map((asset) => ({
      file: path.resolve(compilation.getPath(output.path, {}), asset.replace(/[?#].*/, "")),
      format: compilation.getAsset(asset)?.info.javascriptModule ? "module" : "script",
    }));
    finish(report, chunks.filter(({ file }) => /\.[cm]?js$/.test(file)));
  });
}

/** @type {(api: any, folder: string) => void} */
module.exports = (api, folder) => {
  const { prototype } = api.WebpackOptionsApply ?? api.RspackOptionsApply;
  const { process: apply } = prototype;
  prototype.process = function (/** @type {any} */ options, /** @type {any} */ compiler, /** @type {unknown[]} */ ...rest) {
    prepare(compiler, folder);
    return apply.call(this, options, compiler, ...rest);
  };
};
