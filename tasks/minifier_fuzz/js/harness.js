/**
 * What only the engine can tell.
 * @typedef {object} Engine
 * @property {(value: unknown) => boolean} isProxy
 * @property {(value: unknown) => boolean} isError
 * @property {(name: string) => Function} [library] One of the functions that only some runs need.
 * @property {(starts: boolean) => void} [tracing] Lets the engine time the describing of values.
 * @property {(globals: unknown[], classes: unknown[][], plain: object[]) => (values: unknown[], isOwnError: Function) => string | undefined} [describer]
 *   Makes a quicker way to describe the commonest values.
 * @property {() => () => string[] | undefined} [watchGlobals] Makes a quicker `addedGlobals`.
 */

/**
 * Prepares a realm to run a program and record its trace. The same text runs in both engines.
 * The program may patch any built-in, so this code keeps its own copies of those it calls.
 * @param {Engine} engine
 * @param {typeof import("./describe.js").default} describer
 * @param {typeof import("./host.js").default} supplyHost
 */
export default function install(engine, describer, supplyHost) {
  "use strict";
  /** Past this length, lines only go into a hash. */
  const MAX_LOG_LENGTH = 1 << 20;
  /** An interval that nobody clears burns fuel too slowly. */
  const MAX_TIMER_RUNS = 10_000;

  /** @type {any} */
  const global = globalThis;
  const { isError } = engine;
  const { apply, defineProperty, deleteProperty, getOwnPropertyDescriptor, getPrototypeOf, ownKeys } = Reflect;
  const { hasOwn, is, keys } = Object;
  const { sort } = Array.prototype;
  const { exec } = RegExp.prototype;
  const { then } = Promise.prototype;
  const [text, Failure, evaluate, referenceError] = [String, Error, global.eval, ReferenceError.prototype];
  /** A list that no patch of `Array.prototype` reaches. @type {() => any[]} */
  const list = () => /** @type {any} */ ({ __proto__: null, length: 0 });
  /** @type {(to: any[], item: unknown) => void} */
  const push = (to, item) => void (to[to.length++] = item);

  let [log, ending, bindings] = ["", "", ""];
  /** Why the run is inconclusive, if it is. */
  let exhausted = "";
  /** What the program died for want of. */
  let missing = "";
  let [hashedLines, logHash, timerRuns] = [0, 0, 0];
  /** How each promise that was described has settled. */
  let settlements = list();
  /** The promises that were rejected in this turn and have no handler, with their reasons. */
  let rejections = list();
  /** The errors that stand for something that the host lacks. */
  let refusals = list();
  /** @type {{exports: unknown} | undefined} */
  let commonJs;
  /** Filled in by `package.js`. @type {{start?: Function, callExports?: Function | null}} */
  const surroundings = Object.create(null);
  /** From then on an exception belongs to a generated call, and is not how the program ended. */
  let hasCalledExports = false;
  /** Importing a module that threw gives the exception, so nobody sees its exports. */
  let hasModuleThrown = false;

  /** In a shared realm, a function that reads each top-level name that is not a global there. @type {(() => unknown)[]} */
  let readers = [];

  const host = supplyHost(record, threw);
  Object.defineProperty(global, "$keep", { value: (/** @type {typeof readers} */ given) => void (readers = given) });
  Object.defineProperty(global, "$commonJs", { value: startCommonJs });
  Object.defineProperty(global, "$library", { value: engine.library });
  Object.defineProperty(global, "$package", { value: surroundings });
  /** @type {Record<PropertyKey, unknown>} */
  const originals = Object.create(null);
  const builtIns = new Map();
  const originalNames = ownKeys(global);
  for (const name of originalNames) {
    const value = (originals[name] = global[name]);
    if (Object(value) === value && !builtIns.has(value)) builtIns.set(value, name);
  }
  const { describe, describeAll, describeField, endLine, hash } = describer(engine, builtIns, watchPromise, host.isOwnError);

  /** @type {(label: string, values: unknown[]) => void} */
  function record(label, values) {
    const line = endLine(label && values.length ? `${label} ${describeAll(values)}` : label || describeAll(values));
    if (log.length < MAX_LOG_LENGTH) log += line;
    else {
      hashedLines++;
      logHash = hash(line, logHash);
    }
  }

  /** No engine shows a promise's state to a script, so its outcome is listed at the end. @param {object} promise */
  function watchPromise(promise) {
    for (let at = 0; at < settlements.length; at++) if (settlements[at].promise === promise) return;
    if (getOwnPropertyDescriptor(promise, "constructor")) return;
    const entry = { promise, line: "is pending\n" };
    /** @type {(verb: string) => (value: unknown) => void} */
    const settle = (verb) => (value) => void (entry.line = endLine(`${verb} ${describe(value)}`));
    try {
      apply(then, promise, [settle("gave"), settle("was rejected with")]);
      push(settlements, entry);
    } catch {
      // It only inherits from `Promise.prototype`.
    }
  }

  /** @type {(error: any, how?: string) => void} */
  function threw(error, how = "") {
    const message = isError(error) && getOwnPropertyDescriptor(error, "message")?.value;
    if (message === "Maximum call stack size exceeded") exhausted = "out-of-stack";
    if (message === "out of memory") exhausted = "out-of-memory";
    if (typeof message === "string" && getPrototypeOf(error) === referenceError) {
      missing ||= apply(exec, /^'?(.+?)'? is not defined$/, [message])?.[1] ?? "";
    }
    for (let at = 0; at < refusals.length; at++) if (refusals[at].error === error) missing ||= refusals[at].wanted;
    if (ending.length < MAX_LOG_LENGTH && !hasCalledExports) ending += endLine(`threw ${describeAll([error])}${how}`);
    else record("threw", [error]);
  }

  /** The error to throw in place of giving the program `wanted`. @param {string} wanted */
  function refuse(wanted) {
    const error = new Failure(`${wanted} is not supplied`);
    push(refusals, { error, wanted });
    return error;
  }

  /** `this` and the arguments for the function that holds a CommonJS file. */
  function startCommonJs() {
    const module = (commonJs = { exports: {} });
    const require = (/** @type {unknown} */ name) => {
      throw refuse(`require(${describe(name)})`);
    };
    return [module.exports, [module.exports, surroundings.start?.(module) ?? require, module, "/case.cjs", "/"]];
  }

  /** @type {string[]} The enumerable globals that were described last. */
  let names = [];

  /** Whether the program has only added enumerable globals. */
  let isIntact = false;

  /** The new globals, unless anything else has changed. Only in a shared realm is no built-in a getter. @param {boolean} isShared */
  function addedGlobals(isShared) {
    const added = keys(global);
    if (!isShared || ownKeys(global).length !== originalNames.length + added.length) return;
    for (let at = 0; at < originalNames.length; at++) if (!is(global[originalNames[at]], originals[originalNames[at]])) return;
    return added;
  }
  const shortcut = engine.watchGlobals?.();

  /** @param {boolean} isShared */
  function describeGlobals(isShared) {
    const added = shortcut ? shortcut() : addedGlobals(isShared);
    isIntact = !!added;
    names = added ?? /** @type {string[]} */ (ownKeys(global));
    const lines = list();
    for (let at = 0; at < names.length; at++) {
      const name = names[at];
      const field = /** @type {PropertyDescriptor} */ (getOwnPropertyDescriptor(global, name));
      if (!field.enumerable && name in originals && (field.get || is(field.value, originals[name]))) continue;
      push(lines, endLine(`global ${text(name)} = ${hasOwn(field, "value") ? describeAll([field.value]) : describeField(field)}`));
    }
    for (let at = 0; !isIntact && at < originalNames.length; at++) {
      if (!(originalNames[at] in global)) push(lines, `global ${text(originalNames[at])} is deleted\n`);
    }
    if (lines.length > 1) apply(sort, lines, []);
    for (let at = 0; at < lines.length; at++) bindings += lines[at];
  }

  /** @type {(label: string, read: () => unknown) => void} */
  function describeBinding(label, read) {
    let value;
    try {
      value = read();
    } catch {
      // The program died before it was initialised, and its ending says so.
      return;
    }
    bindings += endLine(`${label} = ${describeAll([value])}`);
  }

  return {
    threw,
    refuse,
    /** @type {(promise: object, reason: unknown, handled: boolean) => void} */
    trackRejection(promise, reason, handled) {
      if (!handled) push(rejections, { promise, reason });
      else for (let at = 0; at < rejections.length; at++) if (rejections[at].promise === promise) rejections[at].promise = null;
    },
    /** A module's own failure is its ending, and no unhandled rejection. @param {unknown} error */
    moduleThrew(error) {
      hasModuleThrown = true;
      for (let at = 0; at < rejections.length; at++) if (is(rejections[at].reason, error)) rejections[at].promise = null;
      threw(error);
    },
    /** After the jobs have drained: runs the next timer, and says whether there was one. @param {object} [namespace] */
    nextTurn(namespace) {
      if (rejections.length) {
        const unhandled = rejections;
        rejections = list();
        for (let at = 0; at < unhandled.length; at++) if (unhandled[at].promise) threw(unhandled[at].reason, " in a promise");
      }
      if (surroundings.callExports && !hasCalledExports && !ending) {
        hasCalledExports = true;
        try {
          surroundings.callExports(commonJs, namespace);
        } catch (error) {
          threw(error);
        }
        return true;
      }
      if (++timerRuns > MAX_TIMER_RUNS) exhausted = "out-of-fuel";
      return !exhausted && host.runTimer();
    },
    /**
     * Runs a script as indirect `eval`, so that `clean` can remove its globals.
     * @type {(source: string, lexical: string[], strictGlobals?: string[] | null) => void}
     */
    runShared(source, lexical, strictGlobals) {
      let given = "";
      for (let at = 0; at < lexical.length; at++) given += `() => ${lexical[at]},`;
      for (let at = 0; strictGlobals && at < strictGlobals.length; at++) given += `() => ${strictGlobals[at]},`;
      evaluate(given ? `${strictGlobals ? '"use strict";' : ""}$keep([${given}]);\n${source}` : source);
    },
    /**
     * Describes what the program leaves behind. Jobs must drain once more before `finish`.
     * @param {any} namespace A module's exports.
     * @param {string[]} lexical A script's top-level `let`, `const` and `class`.
     * @param {boolean} isShared Whether a script was run by `runShared`, so that those names are not global.
     * @param {string[] | null} [strictGlobals] A strict script's `var`s and functions, to which the same applies.
     */
    describeBindings(namespace, lexical, isShared, strictGlobals) {
      for (let at = 0; isShared && strictGlobals && at < strictGlobals.length; at++) {
        const value = readers[lexical.length + at]();
        defineProperty(global, strictGlobals[at], { value, writable: true, enumerable: true, configurable: true });
      }
      describeGlobals(isShared);
      for (let at = 0; at < lexical.length; at++) {
        describeBinding(`let ${lexical[at]}`, isShared ? readers[at] : () => evaluate(lexical[at]));
      }
      const exported = namespace && !hasModuleThrown ? ownKeys(namespace) : [];
      for (let at = 0; at < exported.length; at++) {
        const name = exported[at];
        if (typeof name === "string") describeBinding(`export ${name}`, () => namespace[name]);
      }
      const exports = commonJs && getOwnPropertyDescriptor(commonJs, "exports");
      if (exports) bindings += endLine(`module.exports = ${describeField(exports)}`);
    },
    /** Returns the trace and forgets it. */
    finish() {
      if (hashedLines) log += `[${hashedLines} more lines, hash ${logHash}]\n`;
      for (let at = 0; at < settlements.length; at++) log += `promise ${at + 1} ${settlements[at].line}`;
      const { waits, draws } = host.finish();
      const trace = { log, ending, bindings: bindings + waits, missing, exhausted, draws };
      log = ending = bindings = missing = exhausted = "";
      hashedLines = logHash = timerRuns = 0;
      commonJs = undefined;
      hasModuleThrown = false;
      if (settlements.length) settlements = list();
      if (refusals.length) refusals = list();
      return trace;
    },
    /** After `finish`, removes the program's globals and says whether the realm can be used again. */
    clean() {
      if (!isIntact) return false;
      for (let at = 0; at < names.length; at++) if (!deleteProperty(global, names[at])) return false;
      return true;
    },
  };
}
