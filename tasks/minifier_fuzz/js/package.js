/**
 * What `package.rs` stores, less the modules, which the engine loads itself.
 * @typedef {object} Package
 * @property {string} name
 * @property {Record<string, Import>} imports
 * @property {Record<string, {format: string, text: string, imports: Record<string, Import>}>} files
 * @property {string[]} globals
 * @property {import("./package-calls.js").Calls | null} calls
 */
/** @typedef {{file: string | null}} Import */

/**
 * Gives a file of a package the files that it requires, and stand-ins for everything else.
 * @param {Package} own
 * @param {typeof import("./package-calls.js").default} caller
 */
export default function surround(own, caller) {
  "use strict";
  /** A chain of reads ends here, so that a walk such as `while (it = it.parent)` does too. */
  const MAX_PATH = 200;
  /** A loop may wait for an answer that no stand-in gives, so this many calls in a row end with an exception. */
  const MAX_CALLS = 500;

  /** @type {any} */
  const global = globalThis;
  const [output, RealProxy, compile] = [console, Proxy, Function];
  const { create, defineProperty, getOwnPropertyDescriptor, hasOwn, keys } = Object;
  /** Values that are not the file's own, and so are not worth calling. */
  const foreign = new Set();
  /** @type {Record<string, {exports: any}>} */
  const modules = create(null);
  /** @type {Record<string, unknown>} */
  const standIns = create(null);
  let callsLeft = MAX_CALLS;

  /**
   * Logs calls and writes. Reads are silent, since minifiers may drop or move them.
   * @type {(path: string, fixed?: object) => any}
   */
  function standIn(path, fixed = {}) {
    const { call, apply, bind } = compile.prototype;
    /** @type {any} */
    const members = { __proto__: null, call, apply, bind, prototype: {}, __esModule: undefined, ...fixed };
    members[Symbol.toPrimitive] = () => path;
    members[Symbol.iterator] = () => [].values();
    /** @type {(name: string) => unknown} */
    const derive = (name) => (name.length > MAX_PATH ? undefined : standIn(name));
    /** @type {any} */
    const proxy = new RealProxy(function () {}.bind(null), {
      get: (_, key) => (key in members || typeof key === "symbol" || key === "then" ? members[key] : (members[key] = derive(`${path}.${key}`))),
      set(_, key, value) {
        output.log(`${path}.${String(key)} =`, (members[key] = value));
        return true;
      },
      apply(_, __, values) {
        if (callsLeft-- <= 0) throw "too many calls of stand-ins";
        output.log(path, ...values);
        return /\.(is|has|exists)[A-Z]\w*$/.test(path) ? false : derive(`${path}()`);
      },
      construct(_, values, newTarget) {
        output.log(`new ${path}`, ...values);
        return newTarget === proxy ? standIn(`new ${path}`) : create(newTarget.prototype);
      },
    });
    foreign.add(proxy);
    return proxy;
  }

  const process = standIn("process", {
    env: {}, argv: [], platform: "linux", version: "v20.0.0", versions: { node: "20.0.0" }, browser: undefined,
    cwd: () => "/",
    nextTick: (/** @type {Function} */ job, /** @type {unknown[]} */ ...values) => queueMicrotask(() => job(...values)),
  });
  standIns.process = process;
  for (const name of own.globals) {
    const value = name === "global" ? global : (standIns[name] ?? standIn(name));
    defineProperty(global, name, { value, writable: true, configurable: true });
  }

  /** @type {(from: string, specifier: string) => unknown} */
  function load(from, specifier) {
    const { imports } = from === own.name ? own : own.files[from];
    const name = hasOwn(imports, specifier) ? imports[specifier].file : null;
    if (name !== null && name in modules) return modules[name].exports;
    if (name === null || !hasOwn(own.files, name) || own.files[name].format === "module") {
      const path = specifier.replace(/^node:/, "");
      return (standIns[path] ??= standIn(path));
    }
    const { format, text } = own.files[name];
    const module = { exports: format === "json" ? JSON.parse(text) : {} };
    const require = start(module, name);
    if (format !== "json") {
      const run = compile("exports", "require", "module", "__filename", "__dirname", text.replace(/^#!/, "//"));
      run.call(module.exports, module.exports, require, module, `/${name}`, "/");
    }
    const { exports } = module;
    foreign.add(exports);
    if (Object(exports) === exports) for (const key of keys(exports)) foreign.add(getOwnPropertyDescriptor(exports, key)?.value);
    return exports;
  }

  /** Notes that a CommonJS file has begun, and returns its `require`. @param {{exports: unknown}} module */
  function start(module, name = own.name) {
    modules[name] = module;
    const require = (/** @type {unknown} */ specifier) => load(name, `${specifier}`);
    return Object.assign(require, { resolve: standIn("require.resolve"), cache: {} });
  }

  const callExports = own.calls && caller(own.calls, output, foreign, () => (callsLeft = MAX_CALLS));
  Object.assign(global.$package, { load, start, callExports });
}
