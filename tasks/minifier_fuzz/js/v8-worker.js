// Runs each program in a fresh V8 context. Argument: the harness, as an expression.
// Nothing here has a time limit: the fuzzer counts this process's CPU time and kills it.
import { unescape } from "node:querystring";
import { types } from "node:util";
import vm from "node:vm";
import { serve } from "./channel.js";

/** @typedef {{source: string, goal: "script" | "module", prelude: string, lexical: string[]}} Request */
/** @typedef {ReturnType<typeof import("./harness.js").default>} Harness */

const INLINE_MODULE = "data:text/javascript,";
const install = new vm.Script(process.argv[1]);
const drainJobs = () => new Promise(setImmediate);
/** @type {Harness | undefined} */
let current;

/** Only modules that are spelt out in their specifier can be imported. @type {(context: vm.Context, harness: Harness) => any} */
function importer(context, harness) {
  /** @type {Map<string, vm.SourceTextModule>} */
  const modules = new Map();
  /** @type {Map<vm.Module, Promise<void>>} */
  const links = new Map();
  const resolve = (/** @type {string} */ specifier) => {
    if (!specifier.startsWith(INLINE_MODULE)) throw harness.refuse(`import(${JSON.stringify(specifier)})`);
    const module = modules.get(specifier) ?? new vm.SourceTextModule(unescape(specifier.slice(INLINE_MODULE.length)), options);
    modules.set(specifier, module);
    return module;
  };
  const importModuleDynamically = async (/** @type {string} */ specifier) => {
    const module = resolve(specifier);
    if (module.status === "unlinked") links.set(module, module.link(resolve));
    await links.get(module);
    await module.evaluate();
    return module;
  };
  /** @type {any} */
  const options = { context, importModuleDynamically };
  return { resolve, options };
}

/** @param {Request} request */
async function run({ source, goal, prelude, lexical }) {
  // An ordinary global object, where Node offers one: the default has quirks of its own.
  const context = vm.createContext(vm.constants?.DONT_CONTEXTIFY ?? Object.create(null));
  /** @type {Harness} */
  const harness = (current = install.runInContext(context)({ isProxy: types.isProxy, isError: types.isNativeError }));
  const { resolve, options } = importer(context, harness);

  let program;
  try {
    program = goal === "module" ? new vm.SourceTextModule(source, options) : new vm.Script(source, options);
    if (program instanceof vm.SourceTextModule) await program.link(resolve);
  } catch (error) {
    return { invalid: /** @type {Error} */ (error).message };
  }

  /** @type {(script: vm.Script) => void} */
  const execute = (script) => {
    try {
      // Displaying an error would read its stack.
      script.runInContext(context, { displayErrors: false });
    } catch (error) {
      harness.threw(error);
    }
  };
  let settled = program instanceof vm.Script;
  if (prelude) execute(new vm.Script(prelude));
  if (program instanceof vm.Script) execute(program);
  else program.evaluate().catch(harness.moduleThrew).then(() => (settled = true));
  do await drainJobs();
  while (harness.nextTurn());

  harness.describeBindings(program instanceof vm.Script ? undefined : program.namespace, lexical);
  await drainJobs();
  const trace = harness.finish();
  if (trace[4]) return { exhausted: trace[4] };
  const [log, ending, bindings, missing] = [0, 1, 2, 3].map((part) => trace[part].toWellFormed());
  return { finished: { log, ending: ending + (settled ? "" : "never finished\n"), bindings, missing } };
}

process.on("unhandledRejection", (reason, promise) => current?.trackRejection(promise, reason, false));
await serve(async () => run);
