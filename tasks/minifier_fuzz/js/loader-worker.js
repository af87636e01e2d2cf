// Runs each module graph with Node's own loader, which works only in this process's one realm.
// Arguments: the harness and the helpers of liberties.js, as expressions.
// Nothing here has a time limit: the fuzzer counts this process's CPU time and kills it.
import fs from "node:fs";
import Module from "node:module";
import path from "node:path";
import process from "node:process";
import { Buffer } from "node:buffer";
import { setImmediate } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { types } from "node:util";
import vm from "node:vm";
import { serve } from "./channel.js";

/** @typedef {{folder: string, files: string[], prelude: string, fuel: number}} Request */
/** @typedef {ReturnType<typeof import("./harness.js").default>} Harness */

const STOP = "linked";
/** Loading takes a few turns of the event loop even when every file has been read. */
const IDLE_TURNS = 2;
const { defineProperty, deleteProperty, getOwnPropertyDescriptor, getPrototypeOf, isExtensible, ownKeys, setPrototypeOf } = Reflect;
const { hasOwn, is } = Object;
/** No realm can be rid of what these declare at the top level of a script. */
const DECLARES = /\b(let|const|class)\b/;
const inline = (/** @type {string} */ text) => `data:text/javascript;base64,${Buffer.from(text).toString("base64")}`;

// Programs get what a new V8 context has, and the files of their graph.
const standard = new Set(vm.runInNewContext("Object.getOwnPropertyNames(globalThis)"));
for (const name of Object.getOwnPropertyNames(globalThis)) if (!standard.has(name)) Reflect.deleteProperty(globalThis, name);
const loader = /** @type {any} */ (Module);
const { _load: load } = loader;
loader._load = (/** @type {string} */ specifier, /** @type {unknown[]} */ ...rest) => {
  if (Module.isBuiltin(specifier)) throw harness.refuse(`require(${JSON.stringify(specifier)})`);
  return load(specifier, ...rest);
};
const liberties = vm.runInThisContext(process.argv[2])(types.isModuleNamespaceObject);
Object.defineProperty(globalThis, "$liberties", { value: liberties });
/** @type {Harness} */
const harness = vm.runInThisContext(process.argv[1])({ isProxy: types.isProxy, isError: types.isNativeError });

/** Each built-in object, with its prototype and its properties. */
function snapshot() {
  const globals = ownKeys(globalThis).map((name) => getOwnPropertyDescriptor(globalThis, name)?.value);
  const iterators = [[].values(), "".matchAll(/./g), ""[Symbol.iterator](), new Map().keys(), new Set().keys(), (function* () {})()];
  const objects = new Set([...globals, ...iterators.map((it) => getPrototypeOf(it))].filter((it) => Object(it) === it));
  for (const object of objects) {
    for (const next of [getPrototypeOf(object), getOwnPropertyDescriptor(object, "prototype")?.value]) if (next) objects.add(next);
  }
  return [...objects].map((object) => {
    const keys = ownKeys(object);
    /** @type {Record<PropertyKey, PropertyDescriptor>} */
    const fields = Object.create(null);
    for (const key of keys) fields[key] = Object.assign(Object.create(null), getOwnPropertyDescriptor(object, key));
    return { object, keys, fields, prototype: getPrototypeOf(object) };
  });
}
const builtIns = snapshot();

/**
 * Puts the built-ins back as they were, since a new process costs forty runs. It calls none of them.
 * @returns {boolean} Whether it could.
 */
function restore() {
  for (let number = 0; number < builtIns.length; number++) {
    const { object, keys, fields, prototype } = builtIns[number];
    if (!isExtensible(object) || !setPrototypeOf(object, prototype)) return false;
    const now = ownKeys(object);
    for (let at = 0; at < now.length; at++) if (!hasOwn(fields, now[at]) && !deleteProperty(object, now[at])) return false;
    for (let at = 0; at < keys.length; at++) {
      const field = fields[keys[at]];
      if (hasOwn(field, "value") && !is(object[keys[at]], field.value) && !defineProperty(object, keys[at], field)) return false;
    }
  }
  return true;
}

/**
 * Reads and links every file but runs none, so that no later `import()` waits for the disk.
 * @param {string[]} files
 * @returns {Promise<string | undefined>} Why the graph is invalid, if it is.
 */
async function link(files) {
  const request = (/** @type {string} */ file) => `import "${pathToFileURL(file).href}"${file.endsWith(".json") ? ' with { type: "json" }' : ""};`;
  const requests = files.filter((file) => path.basename(file) !== "package.json").map(request);
  // Node refuses JSON without its attribute only once it has read the file, and then remembers.
  await Promise.allSettled(files.filter((it) => it.endsWith(".json")).map((file) => import(pathToFileURL(file).href)));
  try {
    for (const file of files.filter((it) => it.endsWith(".cjs"))) vm.compileFunction(fs.readFileSync(file, "utf8"), ["exports", "require", "module"]);
    await import(inline(`import "${inline(`throw "${STOP}"`)}";${requests.join("")}`));
  } catch (/** @type {any} */ error) {
    if (error !== STOP) return String(error?.message);
  }
}

/** @param {Request} request */
async function run({ folder, files, prelude, fuel }) {
  const invalid = await link(files.map((name) => path.join(folder, name)));
  // The folder's name is new each time.
  if (invalid !== undefined) return [{ invalid: invalid.replaceAll(pathToFileURL(folder).href, ".").replaceAll(folder, ".") }, true];
  if (fuel === 0) return [{ exhausted: "out-of-fuel" }, true];
  const entry = pathToFileURL(path.join(folder, files[0])).href;
  const declares = DECLARES.test(prelude);
  if (prelude) vm.runInThisContext(prelude);

  /** @type {object | undefined} */
  let namespace;
  let isSettled = false;
  import(entry).then((it) => (namespace = it), harness.moduleThrew).then(() => (isSettled = true));
  // oxlint-disable no-await-in-loop
  do for (let turn = 0; turn < IDLE_TURNS; turn++) await setImmediate();
  while (harness.nextTurn(namespace));
  liberties.finish();
  harness.describeBindings(namespace, [], false);
  await setImmediate();
  const trace = harness.finish();
  if (trace.exhausted) return [{ exhausted: trace.exhausted }, false];
  // What has not settled might do so during the next run.
  const isClean = restore() && !declares && isSettled;
  const [log, ending, bindings, missing] = [trace.log, trace.ending, trace.bindings, trace.missing].map((part) => part.toWellFormed());
  // A bundle may run its entry inside a promise, and Node ends with the same error either way.
  // It reports that of a CommonJS file twice.
  const errors = new Set(ending.replaceAll(" in a promise\n", "\n").split(/(?<=\n)/));
  const finished = { log, ending: [...errors].join("") + (isSettled ? "" : "never finished\n"), bindings, missing, draws: trace.draws };
  return [{ finished }, isClean];
}

process.on("unhandledRejection", (reason, promise) => harness.trackRejection(promise, reason, false));
await serve(async () => run);
