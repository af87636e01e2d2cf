// Runs each program in a V8 context: a new one, or that of its session. Argument: the harness, as an expression.
// Nothing here has a time limit: the fuzzer counts this process's CPU time and kills it.
import { unescape } from "node:querystring";
import { types } from "node:util";
import vm from "node:vm";
import { serve } from "./channel.js";

/** @typedef {{source: string, goal: "script" | "module", prelude: string, modules: Modules, lexical: string[], strict_globals: string[] | null, session: number | null}} Request */
/** @typedef {{own: string, texts: Record<string, string>, links: Record<string, Record<string, string>>}} Modules */
/** @typedef {ReturnType<typeof import("./harness.js").default>} Harness */

const INLINE_MODULE = "data:text/javascript,";
const install = new vm.Script(process.argv[1]);
const drainJobs = () => new Promise(setImmediate);
/** The fast pass, confirming and the current reduction have one each. */
const MAX_SESSIONS = 3;
/** The least recently used comes first. @type {Map<number | null, ReturnType<typeof newRealm>>} */
const sessions = new Map();
/** @type {Harness | undefined} */
let current;

function newRealm() {
  // An ordinary global object, where Node offers one: the default has quirks of its own.
  const context = vm.createContext(vm.constants?.DONT_CONTEXTIFY ?? Object.create(null));
  /** @type {Harness} */
  const harness = install.runInContext(context)({ isProxy: types.isProxy, isError: types.isNativeError });
  return { context, harness };
}

/**
 * Only modules of the package, or spelt out in their specifier, can be imported.
 * @param {vm.Context} context
 * @param {Harness} harness
 * @param {Modules} given
 */
function importer(context, harness, { texts, links }) {
  /** @type {Map<string, vm.SourceTextModule>} */
  const modules = new Map();
  /** @type {Map<vm.Module, Promise<void>>} */
  const linking = new Map();
  /** @type {(identifier: string) => any} */
  const optionsFor = (identifier) => ({
    context,
    identifier,
    async importModuleDynamically(/** @type {string} */ specifier) {
      const module = resolve(specifier, { identifier });
      if (module.status === "unlinked") linking.set(module, module.link(resolve));
      await linking.get(module);
      await module.evaluate();
      return module;
    },
  });
  /** @type {(name: string, text: string) => vm.SourceTextModule} */
  function declare(name, text) {
    const module = new vm.SourceTextModule(text, optionsFor(name));
    modules.set(name, module);
    return module;
  }
  /** @type {(specifier: string, from: {identifier: string}) => vm.SourceTextModule} */
  function resolve(specifier, { identifier }) {
    const name = links[identifier]?.[specifier] ?? specifier;
    const known = modules.get(name);
    if (known) return known;
    if (Object.hasOwn(texts, name)) return declare(name, texts[name]);
    if (!specifier.startsWith(INLINE_MODULE)) throw harness.refuse(`import(${JSON.stringify(specifier)})`);
    return declare(name, unescape(specifier.slice(INLINE_MODULE.length)));
  }
  return { declare, resolve, optionsFor };
}

/** @param {Request} request */
async function run({ source, goal, prelude, modules, lexical, strict_globals, session }) {
  const isShared = session !== null;
  const realm = sessions.get(session) ?? newRealm();
  // It is put back only if it is left clean.
  sessions.delete(session);
  const { context, harness } = realm;
  current = harness;
  const { declare, resolve, optionsFor } = importer(context, harness, modules);

  /** @type {(script: vm.Script) => void} */
  const execute = (script) => {
    try {
      // Displaying an error would read its stack.
      script.runInContext(context, { displayErrors: false });
    } catch (error) {
      harness.threw(error);
    }
  };

  if (prelude) execute(new vm.Script(prelude));
  let module, script;
  try {
    if (goal === "module") await (module = declare(modules.own, source)).link(resolve);
    else if (!isShared) script = new vm.Script(source, optionsFor(modules.own));
    else {
      try {
        harness.runShared(source, lexical, strict_globals);
      } catch (error) {
        // Compiling apart costs a second parse, so it is done only to explain a failure.
        void new vm.Script(source);
        harness.threw(error);
      }
    }
  } catch (error) {
    if (isShared && !prelude) sessions.set(session, realm);
    return { invalid: /** @type {Error} */ (error).message };
  }

  let settled = !module;
  if (script) execute(script);
  module?.evaluate().catch(harness.moduleThrew).then(() => (settled = true));
  const namespace = module?.namespace;
  do await drainJobs();
  while (harness.nextTurn(namespace));

  harness.describeBindings(namespace, lexical, isShared, strict_globals);
  await drainJobs();
  const trace = harness.finish();
  if (trace.exhausted) return { exhausted: trace.exhausted };
  if (isShared && harness.clean()) sessions.set(session, realm);
  if (sessions.size > MAX_SESSIONS) sessions.delete(/** @type {number} */ (sessions.keys().next().value));
  const [log, ending, bindings, missing] = [trace.log, trace.ending, trace.bindings, trace.missing].map((part) => part.toWellFormed());
  return { finished: { log, ending: ending + (settled ? "" : "never finished\n"), bindings, missing, draws: trace.draws } };
}

process.on("unhandledRejection", (reason, promise) => current?.trackRejection(promise, reason, false));
await serve(async () => run);
