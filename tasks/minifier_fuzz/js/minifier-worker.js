// Minifies with one npm package. Arguments: the minifier's name, its folder, the version it must
// have (empty for a local build), and the pattern of properties to mangle.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { serve } from "./channel.js";

/**
 * @typedef {object} Options
 * @property {"off" | "default" | "safest" | "dead-code-only"} compress
 * @property {boolean} mangle
 * @property {boolean} mangle_top_level
 * @property {boolean} mangle_properties
 * @property {boolean} keep_names
 * @property {number | null} target
 * @property {string | null} native
 */
/** @typedef {Options & {module: boolean, commonJs: boolean, sourceMap: boolean}} Settings */
/**
 * @typedef {object} Adapter
 * @property {(settings: Settings) => object} options The package's own options for these settings.
 * @property {(api: any, source: string, options: any, goal?: string) => Promise<{code: string, map?: unknown}>} minify
 */

const [family, folder, wantedVersion, propertyPattern] = process.argv.slice(1);
const properties = new RegExp(propertyPattern);
/** The package's version, once it is needed. @type {any} */
let release;

/**
 * `compress` for Terser, and for the two that share its option names.
 * @param {Settings} settings
 * @param {object} deadCodeOnly
 */
function terserCompress({ compress }, deadCodeOnly = { defaults: false, dead_code: true, unused: true }) {
  return compress !== "off" && { default: {}, safest: { unused: false }, "dead-code-only": deadCodeOnly }[compress];
}

/** @param {Settings} settings */
function terserMangle({ mangle, mangle_top_level, mangle_properties }, propertiesKey = "properties") {
  if (!mangle) return /** @type {const} */ (false);
  const regex = family === "swc" ? propertyPattern : properties;
  return { ...(mangle_top_level && { toplevel: true }), ...(mangle_properties && { [propertiesKey]: { regex } }) };
}

/** Terser before 5 and UglifyJS return their errors. @type {Adapter["minify"]} */
async function minifyLikeTerser(api, source, options) {
  const result = await api.minify(source, options);
  if (result.error) throw result.error;
  return result;
}

/** @type {Record<string, Adapter>} */
const adapters = {
  oxc: {
    options({ compress, mangle, mangle_top_level, mangle_properties, keep_names, target, module, sourceMap }) {
      const keepNames = { function: true, class: true };
      const compression = {
        ...(compress === "safest" && { keepNames, unused: false, dropDebugger: false }),
        // The package cannot run the dead-code pass alone, and this is the nearest it has.
        ...(compress === "dead-code-only" && { keepNames, joinVars: false, sequences: false }),
        ...(keep_names && { keepNames }),
        ...(target && { target: `es${target}` }),
      };
      return {
        module,
        sourcemap: sourceMap,
        // Before 0.95.0 an empty object is not the same as the defaults.
        ...(Object.keys(compression).length > 0 && { compress: compression }),
        ...(compress === "off" && { compress: false }),
        mangle: mangle && { ...(mangle_top_level && { toplevel: true }), ...(keep_names && { keepNames }) },
        ...(mangle && mangle_properties && { mangleProps: { include: properties } }),
      };
    },
    async minify(api, source, options, goal) {
      const [major, minor] = (release ??= manifest(folder).version ?? "").split(".").map(Number);
      const isBefore = (/** @type {number} */ other) => major === 0 && minor < other;
      // Before 0.95.0 it refuses a boolean here, and any object turns the removal off.
      if (isBefore(95) && typeof options.compress?.unused === "boolean") delete options.compress.unused;
      // 0.77.1 to 0.78.0 read `.js` as a module, and no release before 0.109.0 tells `.cjs` from a script.
      const extension = options.module ? "mjs" : (goal === "common-js" || isBefore(79) ? "cjs" : "js");
      const result = (api.minifySync ?? api.minify)(`input.${extension}`, source, options);
      if (result.errors?.length) throw result.errors[0].message;
      return result;
    },
  },
  terser: {
    options: (settings) => ({
      module: settings.module,
      sourceMap: settings.sourceMap,
      ...(settings.commonJs && { parse: { bare_returns: true } }),
      compress: terserCompress(settings),
      mangle: terserMangle(settings),
      ...(settings.keep_names && { keep_fnames: true, keep_classnames: true }),
      ...(settings.target && { ecma: Math.min(settings.target, 2020) }),
    }),
    minify: minifyLikeTerser,
  },
  swc: {
    options(settings) {
      const names = settings.keep_names ? { keep_fnames: true, keep_classnames: true } : {};
      const [compress, mangle] = [terserCompress(settings), terserMangle(settings, "props")];
      return {
        module: settings.commonJs ? "commonjs" : settings.module,
        sourceMap: settings.sourceMap,
        compress: compress && { ...compress, ...names },
        mangle: mangle && { ...mangle, ...names },
        ...(settings.target && { ecma: Math.min(settings.target, 2020) }),
      };
    },
    minify: async (api, source, options) => api.minifySync(source, options),
  },
  esbuild: {
    options: ({ compress, mangle, mangle_properties, keep_names, target, module, sourceMap }) => ({
      minifySyntax: compress !== "off",
      minifyWhitespace: true,
      minifyIdentifiers: mangle,
      logLevel: "silent",
      ...(sourceMap && { sourcemap: true }),
      ...(module && { format: "esm" }),
      ...(keep_names && { keepNames: true }),
      // An older target would test esbuild's compiler, which lowers syntax, and not its minifier.
      ...(target && target > 2022 && { target: `es${target}` }),
      ...(mangle && mangle_properties && { mangleProps: properties }),
    }),
    async minify(api, source, options) {
      try {
        // It takes a file for a module only if it has an import or export.
        return await api.transform(options.format === "esm" ? `${source}\nexport {}` : source, options);
      } catch (/** @type {any} */ error) {
        if (error.errors) throw error.errors[0].text;
        // Its child process is gone for good. Ending too gets both restarted.
        console.error(error.message);
        return process.exit(1);
      }
    },
  },
  uglify: {
    options: (settings) => ({
      // Left out, it treats a script as strict.
      module: settings.module,
      sourceMap: settings.sourceMap,
      ...(settings.commonJs && { parse: { bare_returns: true } }),
      compress: terserCompress(settings, { inline: false, reduce_vars: false }),
      mangle: terserMangle(settings),
      ...(settings.keep_names && { keep_fnames: true }),
    }),
    minify: (api, source, { module, ...others }) =>
      minifyLikeTerser(api, source, { module, ...others }).catch((error) => {
        // Before 3.16.0 every input is a script.
        if (module || error.message !== "`module` is not a supported option") throw error;
        return minifyLikeTerser(api, source, others);
      }),
  },
};

/** @type {(base: any, over: any) => any} */
function overlay(base, over) {
  if (base?.constructor !== Object || over?.constructor !== Object) return over;
  return { ...base, ...Object.fromEntries(Object.keys(over).map((key) => [key, overlay(base[key], over[key])])) };
}

/** JSON has no regular expressions, so a pattern of properties comes as a string. @param {any} native */
function withPatterns(native) {
  const places = [[native, "mangleProps"], [native.mangleProps, "include"], [native.mangle?.properties, "regex"]];
  for (const [holder, key] of places) {
    if (typeof holder?.[key] === "string") holder[key] = new RegExp(holder[key].replace(/^\/(.*)\/$/, "$1"));
  }
  return native;
}

/** @type {(folder: string) => any} */
const manifest = (at) => JSON.parse(fs.readFileSync(path.join(at, "package.json"), "utf8"));

/** Loaders fall back to any native part that they can find, so check the ones that were loaded. @param {any} api */
function verifyRelease(api, loadedFiles = /** @type {string[]} */ ([])) {
  const nativeParts = loadedFiles.filter((file) => file.endsWith(".node")).map((file) => path.dirname(file));
  const versions = [folder, ...nativeParts].map((at) => manifest(at).version);
  if (typeof api.version === "string") versions.push(api.version);
  const other = versions.find((version) => version !== wantedVersion);
  if (other) throw new Error(`it loads version ${other}`);
}

async function load() {
  const require = createRequire(path.join(folder, "index.js"));
  const loaded = await import(pathToFileURL(require.resolve(folder)).href);
  const api = { ...loaded.default, ...loaded };
  if (wantedVersion) verifyRelease(api, Object.keys(require.cache));
  await minify(api, { source: "", goal: "script", options: /** @type {Options} */ ({ compress: "default", mangle: false }) });
  return api;
}

/** @type {(api: any, request: {source: string, goal: string, options: Options, source_map?: boolean}) => Promise<object>} */
async function minify(api, { source, goal, options, source_map = false }) {
  const adapter = adapters[family];
  const own = adapter.options({ ...options, module: goal === "module", commonJs: goal === "common-js", sourceMap: source_map });
  const { code, map } = await adapter.minify(api, source, overlay(own, withPatterns(JSON.parse(options.native ?? "{}"))), goal);
  const mapText = !map ? "" : (typeof map === "string" ? map : JSON.stringify(map));
  // JSON may escape a lone surrogate, which no Rust string can hold.
  const wellFormed = mapText && mapText.replace(/(\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f][\da-f]{2}/gi, (_, pair) => pair ?? "\\ufffd");
  return { output: { code: code.toWellFormed(), map: wellFormed || null } };
}

/** A language error is the minifier's own fault, and anything else its opinion of the input. @param {any} error */
function explain(error) {
  if (error instanceof TypeError || error instanceof ReferenceError || error instanceof RangeError) {
    const frame = /\bat ([^\s(]+) \(/.exec(error.stack ?? "")?.[1];
    return { crashed: `${error.name}: ${error.message}${frame ? ` (in ${frame})` : ""}`.toWellFormed() };
  }
  const message = String(error?.message ?? error).toWellFormed();
  // esbuild recovers from a panic, and reports it like a syntax error.
  if (message.startsWith("panic: ")) return { crashed: message };
  return { rejected: message.trim().replace(/^[x×] /, "") };
}

await serve(async () => {
  const api = await load().catch((error) => {
    const cause = String(error?.message ?? error).split(/\n|\. /)[0];
    const advice = wantedVersion
      ? "The release may have no native binding for this platform: try another, or delete that folder to install it again."
      : "Build the package first, and name the folder that holds its package.json.";
    throw new Error(`cannot load ${family} from ${folder} (${cause}). ${advice}`);
  });
  return (request) => minify(api, request).catch(explain);
});
