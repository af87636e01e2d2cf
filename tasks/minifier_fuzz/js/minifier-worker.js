// What every adapter in adapters/ shares: loading its package and answering the fuzzer. Arguments:
// the minifier's name, its folder, and the version it must have (empty for a local build).
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { serve } from "./channel.js";
import { withSwitches } from "./switches.js";

/**
 * @typedef {object} Request
 * @property {string} source
 * @property {"script" | "module" | "common-js"} goal
 * @property {any} options The package's own.
 * @property {string[]} patterns JSON pointers to the options where a string is a regular expression.
 * @property {boolean} source_map
 * @property {string} [folder] For a bundler, where the graph's files are.
 * @property {boolean} bundles Whether the package's bundler is to run.
 * @property {number[]} [forced] For a copy with switches, the branches to force.
 */
/** @typedef {(request: Request) => Promise<{code: string, map?: unknown}>} Minify */

const [name, folder, wantedVersion] = process.argv.slice(-3);
const requireThere = createRequire(path.join(folder, "index.js"));

export const isBundler = name.endsWith("-bundler");

/** @type {(folder?: string) => any} */
export const manifest = (at = folder) => JSON.parse(fs.readFileSync(path.join(at, "package.json"), "utf8"));

/** @param {unknown} version */
export function verifyVersion(version) {
  if (wantedVersion && version !== wantedVersion) throw new Error(`it loads version ${version}`);
}

/**
 * Loads the package, or what `specifier` names from inside it.
 * @returns {Promise<any>}
 */
export async function load(specifier = folder) {
  const loaded = await import(pathToFileURL(requireThere.resolve(specifier)).href);
  const api = { ...loaded.default, ...loaded };
  if (wantedVersion) {
    // Loaders fall back to any native part that they can find, so check the ones that were loaded.
    const nativeParts = Object.keys(requireThere.cache).filter((file) => file.endsWith(".node"));
    for (const at of [folder, ...nativeParts.map((file) => path.dirname(file))]) verifyVersion(manifest(at).version);
    // The `version` of Rspack is that of the webpack which it imitates.
    if (typeof api.version === "string") verifyVersion(api.rspackVersion ?? api.version);
  }
  return api;
}

/** @param {Request} request */
function compilePatterns({ options, patterns }) {
  for (const pointer of patterns) {
    const keys = pointer.split("/").slice(1);
    const key = keys.pop() ?? "";
    const holder = keys.reduce((object, next) => object?.[next], options);
    if (typeof holder?.[key] === "string") holder[key] = new RegExp(holder[key].replace(/^\/(.*)\/$/, "$1"));
  }
}

/** @type {(minify: Minify, request: Request) => Promise<object>} */
async function answerWith(minify, request) {
  compilePatterns(request);
  const { code, map } = await minify(request);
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
  return { rejected: message.trim().replace(/^[x\u00d7] /, "") };
}

/** @param {() => Promise<Minify>} start Loads the package, and gives the function that calls it. */
export function serveMinifier(start, channel = serve) {
  return channel(async () => {
    try {
      const minify = await start();
      await answerWith(minify, { source: "", goal: "script", options: {}, patterns: [], source_map: false, bundles: false });
      return (request) => {
        const answer = () => answerWith(minify, request).catch(explain);
        return request.forced ? withSwitches(request.forced, request.source.length, answer) : answer();
      };
    } catch (/** @type {any} */ error) {
      const cause = String(error?.message ?? error).split(/\n|\. /)[0];
      const advice = wantedVersion
        ? "The release may have no native binding for this platform: try another, or delete that folder to install it again."
        : "Build the package first, and name the folder that holds its package.json.";
      throw new Error(`cannot load ${name} from ${folder} (${cause}). ${advice}`, { cause: error });
    }
  });
}

/**
 * The `code` of an answer is then the name and text of each output file, as JSON.
 * @param {() => Promise<(options: any) => Promise<string[][]>>} start Gives a function that bundles the current folder.
 */
export function serveBundler(start, channel = serve) {
  return serveMinifier(async () => {
    const [bundle, home] = [await start(), process.cwd()];
    return async ({ options, folder: graph }) => {
      if (!graph) return { code: "[]" };
      process.chdir(graph);
      try {
        const files = await bundle(options);
        return { code: JSON.stringify(files.map(([file, text]) => [path.basename(file), text.toWellFormed()])) };
      } finally {
        process.chdir(home);
      }
    };
  }, channel);
}
