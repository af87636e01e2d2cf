// What the hooks share. `locate` puts them into the scratch copy of a project's bundler, where they
// report how it minifies, and change that as `settings.json` says.
const fs = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");
const { inspect } = require("node:util");

/**
 * @typedef {object} Change What a user could write in the configuration.
 * @property {any} options The minifier's own.
 * @property {boolean} keep_names
 * @property {boolean} minifier_off
 * @property {string[]} passes_off The bundler's own.
 */
/**
 * @typedef {object} Report
 * @property {string} bundler
 * @property {{name: string, folder: string, options: any, keep_names?: boolean, dead_code_only?: boolean} | null} minifier
 * @property {string[]} passes Those that are on.
 * @property {string} snippet The change, as text to paste.
 */

/**
 * `unminified` leaves out the minifier alone, and adds source maps.
 * @type {{only_report: boolean, unminified: boolean, change: Change}}
 */
const settings = JSON.parse(fs.readFileSync(path.join(__dirname, "settings.json"), "utf8"));

/** @type {(value: any) => boolean} */
const isObject = (value) => value?.constructor === Object;

/**
 * `patch` laid over `base`, or over each item if that is a list.
 * @type {(base: any, patch: any) => any}
 */
function merged(base, patch) {
  if (!isObject(patch)) return patch;
  if (Array.isArray(base)) return base.map((item) => merged(item, patch));
  const fields = Object.entries(patch).map(([key, value]) => [key, merged(base?.[key], value)]);
  return { ...(isObject(base) && base), ...Object.fromEntries(fields) };
}

/** @type {(value: unknown) => string} */
const asCode = (value) => inspect(value, { depth: null, compact: 5, breakLength: 90 });

/** The fields of `config`, to go into a configuration. @type {(config: object) => string} */
const asFields = (config) => Object.entries(config).map(([key, value]) => `${key}: ${asCode(value)},`).join("\n");

/** The folder of the package `name`, as the first of `folders` that has it sees it. @type {(name: string, ...folders: string[]) => string} */
function packageFolder(name, ...folders) {
  const places = folders.flatMap((folder) => createRequire(path.join(folder, "index.js")).resolve.paths(name) ?? []);
  const found = places.map((place) => path.join(place, name)).find((folder) => fs.existsSync(folder));
  return found ? fs.realpathSync(found) : "";
}

/** The change in the terms of Terser, and of the minifiers that take its options. */
function terserOptions() {
  const { options, keep_names } = settings.change;
  return { ...options, ...(keep_names && { keep_classnames: true, keep_fnames: true }) };
}

/** @param {string} folder */
function refuseOutside(folder) {
  // The hooks lie at the root of the copy.
  if (path.resolve(folder).startsWith(path.dirname(__dirname) + path.sep)) return;
  console.error(`Error: the build would write to ${folder}, which is outside the scratch copy`);
  process.exit(1);
}

/** JSON has no patterns. One that keeps some names is taken to keep them all. @type {(key: string, value: unknown) => unknown} */
function withoutPatterns(key, value) {
  if (!(value instanceof RegExp)) return value;
  if (["regex", "mangleProps", "include"].includes(key)) return value.source;
  return key.startsWith("keep") || undefined;
}

/** @type {(report: Report, chunks: {file: string, format: string}[]) => void} */
function finish(report, chunks) {
  const line = JSON.stringify({ ...report, chunks }, withoutPatterns);
  fs.appendFileSync(path.join(__dirname, "reports.jsonl"), `${line}\n`);
  // A test that builds must still get the version of each chunk that is on trial.
  for (const { file } of chunks) {
    const replacement = path.join(__dirname, "replacements", path.relative(path.dirname(__dirname), file));
    if (fs.existsSync(replacement)) fs.copyFileSync(replacement, file);
  }
  // A failure, so that the rest of the script is not run.
  if (settings.only_report) process.exit(1);
}

module.exports = { settings, merged, asCode, asFields, packageFolder, terserOptions, refuseOutside, finish };
