// Runs each program in a fresh V8 context. Argument: the harness, as an expression.
import { types } from "node:util";
import vm from "node:vm";
import { serve } from "./channel.js";

/** @typedef {{source: string, goal: "script" | "module", prelude: string, milliseconds: number}} Request */
/** @typedef {ReturnType<typeof import("./harness.js").default>} Harness */

const install = new vm.Script(process.argv[1]);
const nothing = new vm.Script("");
const drainJobs = () => new Promise(setImmediate);
/** @type {(error: any) => boolean} */
const timedOut = (error) =>
  types.isNativeError(error) &&
  Object.getOwnPropertyDescriptor(error, "code")?.value === "ERR_SCRIPT_EXECUTION_TIMEOUT";

/** @param {Request} request */
async function run({ source, goal, prelude, milliseconds }) {
  const isModule = goal === "module";
  // An ordinary global object, where Node offers one: the default has quirks of its own.
  const global = vm.constants?.DONT_CONTEXTIFY ?? Object.create(null);
  const context = vm.createContext(global, isModule ? {} : { microtaskMode: "afterEvaluate" });
  /** @type {Harness} */
  const harness = install.runInContext(context)(types.isProxy, types.isNativeError);
  const RealmError = context.TypeError ?? vm.runInContext("TypeError", context);
  const importModuleDynamically = () => {
    throw new RealmError("no module can be imported");
  };
  const limit = { timeout: milliseconds };

  let program;
  try {
    program = isModule
      ? new vm.SourceTextModule(source, { context, importModuleDynamically })
      : new vm.Script(source, { importModuleDynamically });
    if (program instanceof vm.SourceTextModule) await program.link(importModuleDynamically);
  } catch (error) {
    return { invalid: /** @type {Error} */ (error).message };
  }

  let finished = !isModule;
  let outOfTime = false;
  const ended = (/** @type {unknown} */ error) => {
    finished = true;
    if (timedOut(error)) outOfTime = true;
    else harness.threw(error);
  };
  /** @type {(script: vm.Script) => void} */
  const execute = (script) => {
    try {
      script.runInContext(context, limit);
    } catch (error) {
      ended(error);
    }
  };

  if (prelude) execute(new vm.Script(prelude));
  if (program instanceof vm.Script) execute(program);
  else program.evaluate(limit).then(() => (finished = true), ended);
  const deadline = performance.now() + milliseconds;
  do {
    if (isModule) await drainJobs();
    else if (!outOfTime) execute(nothing);
    if (outOfTime || performance.now() > deadline) return { exhausted: "out-of-fuel" };
  } while (harness.runTimer());

  const trace = harness.finish(program instanceof vm.Script ? undefined : program.namespace);
  if (trace[3]) return { exhausted: trace[3] };
  const [log, ending, bindings] = [0, 1, 2].map((part) => trace[part].toWellFormed());
  return { finished: { log, ending: ending || (finished ? "" : "never finished"), bindings } };
}

process.on("unhandledRejection", () => {});
await serve(async () => run);
