//! QuickJS in this process. Only workers and tests use it directly.

mod fields;
mod shortcuts;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use anyhow::{Result, anyhow};
use rquickjs::loader::{ImportAttributes, Loader, Resolver};
use rquickjs::promise::PromiseState;
use rquickjs::{
    Array, Coerced, Context, Ctx, Function, Module, Object, Persistent, Runtime, Value,
    WriteOptions, qjs,
};

use super::{Engine, INLINE_MODULE, Modules, Program, Run, Trace, harness, libraries};
use crate::case::Goal;
use crate::process::{Phase, measure, switch_phase};
use crate::verdict::Skip;

const MEMORY_LIMIT: usize = 512 << 20;
const STACK_LIMIT: usize = 1 << 20;
/// A realm keeps every module that it ever ran, so a shared one is retired after this many runs.
const RUNS_PER_REALM: u32 = 256;

/// Of the harness and the libraries, by name.
type Bytecode = HashMap<&'static str, Vec<u8>>;

pub struct QuickJs {
    shared: Option<(u64, Realm)>,
    bytecode: Rc<Bytecode>,
    /// Only a test does without, to show that they change no trace.
    takes_shortcuts: bool,
}

/// Fields drop in order, and values must go before the runtime that owns them.
struct Realm {
    harness: Harness,
    context: Context,
    /// Below zero once the program has been interrupted.
    fuel: Rc<Cell<i64>>,
    runs: u32,
}

/// Shared with the runtime's callbacks, and emptied before the runtime is freed.
#[derive(Clone, Default)]
struct Harness {
    object: Rc<RefCell<Option<Persistent<Object<'static>>>>>,
    /// Those of the program that is running.
    modules: Rc<RefCell<Modules>>,
}

impl Harness {
    fn method<'js>(&self, ctx: &Ctx<'js>, name: &str) -> rquickjs::Result<Function<'js>> {
        self.object.borrow().clone().ok_or(rquickjs::Error::Unknown)?.restore(ctx)?.get(name)
    }
}

impl Resolver for Harness {
    fn resolve<'js>(
        &mut self,
        _: &Ctx<'js>,
        importer: &str,
        name: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> rquickjs::Result<String> {
        Ok(self.modules.borrow().resolve(importer, name).to_owned())
    }
}

impl Loader for Harness {
    fn load<'js>(
        &mut self,
        ctx: &Ctx<'js>,
        name: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> rquickjs::Result<Module<'js>> {
        let text = self.modules.borrow().texts.get(name).cloned();
        if let Some(text) = text {
            return Module::declare(ctx.clone(), name, text);
        }
        let Some(text) = name.strip_prefix(INLINE_MODULE) else {
            return Err(
                ctx.throw(self.method(ctx, "refuse")?.call((format!("import({name:?})"),))?)
            );
        };
        Module::declare(
            ctx.clone(),
            name,
            percent_encoding::percent_decode_str(text).collect::<Vec<_>>(),
        )
    }
}

impl Drop for Realm {
    fn drop(&mut self) {
        self.harness.object.take();
    }
}

impl QuickJs {
    pub const VERSION: &str = "0.18.0";

    pub fn new() -> Result<Self> {
        let bytecode = Context::full(&Runtime::new()?)?.with(|ctx| {
            let compile = |(name, text)| {
                let options =
                    WriteOptions { strip_source: true, strip_debug: true, ..Default::default() };
                let module = Module::declare(
                    ctx.clone(),
                    format!("${name}"),
                    format!("export default {text}"),
                )?;
                Ok((name, module.write(options)?))
            };
            let all = libraries().into_iter().chain([("harness", harness())]);
            all.map(compile).collect::<rquickjs::Result<_>>()
        })?;
        Ok(Self { shared: None, bytecode: Rc::new(bytecode), takes_shortcuts: true })
    }

    /// Each realm has its own runtime, so that jobs left by an interrupted program end with it.
    fn new_realm(&self) -> rquickjs::Result<Realm> {
        let runtime = Runtime::new()?;
        runtime.set_memory_limit(MEMORY_LIMIT);
        runtime.set_max_stack_size(STACK_LIMIT);
        runtime.set_gc_threshold(4 << 20);
        let fuel = Rc::new(Cell::new(i64::MAX));
        let gauge = Rc::clone(&fuel);
        runtime.set_interrupt_handler(Some(Box::new(move || gauge.replace(gauge.get() - 1) <= 0)));
        let harness = Harness::default();
        runtime.set_loader(harness.clone(), harness.clone());
        let tracker = harness.clone();
        runtime.set_host_promise_rejection_tracker(Some(Box::new(
            move |ctx, promise, reason, handled| {
                let track = tracker.method(&ctx, "trackRejection");
                // It fails only when fuel or memory is gone, which the run notices by itself.
                if track.and_then(|it| it.call::<_, ()>((promise, reason, handled))).is_err() {
                    ctx.catch();
                }
            },
        )));
        let context = Context::full(&runtime)?;
        context.with(|ctx| {
            let engine = Object::new(ctx.clone())?;
            let tracing =
                |starts: bool| switch_phase(if starts { Phase::Trace } else { Phase::Execute });
            engine.set("isProxy", Function::new(ctx.clone(), |value: Value| value.is_proxy()))?;
            engine.set("isError", Function::new(ctx.clone(), |value: Value| value.is_error()))?;
            engine.set("tracing", Function::new(ctx.clone(), tracing))?;
            engine.set("library", library(&ctx, Rc::clone(&self.bytecode)))?;
            if self.takes_shortcuts {
                engine.set("describer", Function::new(ctx.clone(), shortcuts::describer))?;
                engine.set("watchGlobals", Function::new(ctx.clone(), shortcuts::watch_globals))?;
            }
            let installed: Object = load(&ctx, &self.bytecode, "harness")?.call((engine,))?;
            harness.object.replace(Some(Persistent::save(&ctx, installed)));
            rquickjs::Result::Ok(())
        })?;
        Ok(Realm { harness, context, fuel, runs: 0 })
    }
}

impl Engine for QuickJs {
    fn run(&mut self, program: &Program) -> Result<Run> {
        let session = program.session;
        let mut realm = match self.shared.take_if(|(current, _)| Some(*current) == session) {
            Some((_, realm)) => realm,
            None => measure(Phase::MakeContexts, || self.new_realm())
                .map_err(|error| anyhow!("QuickJS did not start: {error}"))?,
        };
        realm.harness.modules.replace(program.modules.clone());
        realm.runs += 1;
        realm.fuel.set(program.fuel.into());
        let outcome = measure(Phase::Execute, || {
            realm.context.with(|ctx| realm.execute(&ctx, program, session.is_some()))
        });
        let (run, reusable) = match outcome {
            _ if realm.fuel.get() < 0 => (Run::Exhausted(Skip::OutOfFuel), false),
            Ok(outcome) => outcome,
            // The harness itself only throws when nothing is left to describe a value with.
            Err(_) => (Run::Exhausted(Skip::OutOfMemory), false),
        };
        measure(Phase::MakeContexts, || match session {
            Some(session) if reusable && realm.runs < RUNS_PER_REALM => {
                self.shared = Some((session, realm));
            }
            _ => drop(realm),
        });
        Ok(run)
    }
}

impl Realm {
    /// Also says whether the realm is fit for another program.
    fn execute(&self, ctx: &Ctx, program: &Program, shared: bool) -> rquickjs::Result<(Run, bool)> {
        let method = |name: &str| self.harness.method(ctx, name);
        let invalid = || Ok((Run::Invalid(ctx.catch().get::<Coerced<String>>()?.0), false));
        if !program.prelude.is_empty() && eval_script(ctx, &program.prelude, 0).is_err() {
            method("threw")?.call::<_, ()>((ctx.catch(),))?;
        }

        let mut module = None;
        if program.goal == Goal::Module {
            let Ok(declared) =
                Module::declare(ctx.clone(), &*program.modules.own, &*program.source)
            else {
                return invalid();
            };
            let Ok(evaluated) = declared.eval() else { return invalid() };
            module = Some(evaluated);
        } else if self.run_script(ctx, program, shared).is_err() {
            let error = ctx.catch();
            // Compiling apart costs a second parse, so it is done only to explain a failure.
            if eval_script(ctx, &program.source, qjs::JS_EVAL_FLAG_COMPILE_ONLY).is_err() {
                return invalid();
            }
            method("threw")?.call::<_, ()>((error,))?;
        }

        let namespace = module.as_ref().map(|(module, _)| module.namespace()).transpose()?;
        let mut pending = module.as_ref().map(|(_, done)| done);
        loop {
            self.drain_jobs(ctx);
            if let Some(done) = pending.take_if(|done| done.state() != PromiseState::Pending)
                && matches!(done.result::<Value>(), Some(Err(_)))
            {
                method("moduleThrew")?.call::<_, ()>((ctx.catch(),))?;
            }
            if self.fuel.get() < 0 || !method("nextTurn")?.call::<_, bool>((namespace.clone(),))? {
                break;
            }
        }

        switch_phase(Phase::Trace);
        let fuel_used = (i64::from(program.fuel) - self.fuel.get()) as u32 + 1;
        if self.fuel.get() >= 0 {
            self.fuel.set(i64::MAX);
        }
        let (lexical, strict_globals) = (program.lexical.clone(), program.strict_globals.clone());
        method("describeBindings")?.call::<_, ()>((namespace, lexical, shared, strict_globals))?;
        self.drain_jobs(ctx);
        let parts: Object = method("finish")?.call(())?;
        let part = |name: &str| lossy(&parts.get(name)?);
        let exhausted = part("exhausted")?;
        if !exhausted.is_empty()
            && let Ok(skip) = serde_json::from_value(exhausted.into())
        {
            return Ok((Run::Exhausted(skip), false));
        }
        let draws: Array = parts.get("draws")?;
        let trace = Trace {
            log: part("log")?,
            ending: part("ending")? + if pending.is_some() { "never finished\n" } else { "" },
            bindings: part("bindings")?,
            missing: part("missing")?,
            draws: [draws.get(0)?, draws.get(1)?],
            fuel_used,
        };
        Ok((Run::Finished(trace), shared && method("clean")?.call(())?))
    }

    fn drain_jobs(&self, ctx: &Ctx) {
        while self.fuel.get() >= 0 && ctx.drain_jobs().is_err() {
            ctx.catch();
        }
    }

    fn run_script(&self, ctx: &Ctx, program: &Program, shared: bool) -> rquickjs::Result<()> {
        let Program { source, lexical, strict_globals, .. } = program;
        match shared {
            true => self.harness.method(ctx, "runShared")?.call((
                &**source,
                lexical.clone(),
                strict_globals.clone(),
            )),
            false => eval_script(ctx, source, 0),
        }
    }
}

fn load<'js>(ctx: &Ctx<'js>, bytecode: &Bytecode, name: &str) -> rquickjs::Result<Function<'js>> {
    let bytes = bytecode.get(name).ok_or(rquickjs::Error::Unknown)?;
    // SAFETY: this process wrote the bytecode, and the engine keeps it longer than any realm.
    unsafe { Module::load(ctx.clone(), bytes) }?.eval()?.0.get("default")
}

fn library<'js>(ctx: &Ctx<'js>, bytecode: Rc<Bytecode>) -> rquickjs::Result<Function<'js>> {
    Function::new(ctx.clone(), move |ctx: Ctx<'js>, name: String| load(&ctx, &bytecode, &name))
}

/// rquickjs has no way to compile a script without running it.
fn eval_script(ctx: &Ctx, source: &str, flags: u32) -> rquickjs::Result<()> {
    let terminated = format!("{source}\0");
    // SAFETY: the text ends in NUL as QuickJS requires, and `Value` takes over the result.
    let result = unsafe {
        let (text, length) = (terminated.as_ptr().cast(), source.len() as _);
        let raw = qjs::JS_Eval(ctx.as_raw().as_ptr(), text, length, c"case".as_ptr(), flags as _);
        Value::from_raw(ctx.clone(), raw)
    };
    if result.is_exception() { Err(rquickjs::Error::Exception) } else { Ok(()) }
}

/// Keys and symbol descriptions can hold lone surrogates, which are not UTF-8.
fn lossy(text: &rquickjs::String) -> rquickjs::Result<String> {
    let encoded = text.clone().to_cstring()?;
    // SAFETY: the pointer and length describe the bytes that `encoded` owns.
    let bytes = unsafe { std::slice::from_raw_parts(encoded.as_ptr().cast(), encoded.len()) };
    Ok(String::from_utf8_lossy(bytes).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assumption::COMMON;
    use crate::generate::{Mode, Settings, generate};

    const ODD_VALUES: &str = r#"
        class A { static s = 1; m() {} } class B extends A { f = [this]; } function F() {} F.x = F;
        let long = ""; for (let i = 0; i < 9; i++) long += "ab".repeat(300);
        let deep = []; for (let i = 0; i < 20; i++) deep = [deep];
        for (const value of [
            -0, 1e21, 0.1, NaN, 2n, -(2n ** 80n), null, undefined, true, "a\"\\\n\x01\x7f\u2028", "\ud800",
            long, deep, [, 1, ,], Object.assign([1], { a: 2, 5: 3 }), { "": 1, "a b": 2, 0: 3, $_: {} },
            A, B, new B, F, () => {}, async () => {}, { __proto__: null, a: 1 }, { __proto__: { a: 1 } },
            Object.seal({ a: 1 }), Object.defineProperties({}, { a: { value: 1, enumerable: true },
            b: { value: 1, enumerable: true, writable: true }, length: { value: 1 } }), { [Symbol()]: 1 },
            (() => { try { null.a; } catch (error) { error.code = 1; return error; } })(), Error("a"), Math,
        ]) console.log(value, [value], value);
        globalThis[0] = 1; var own = { A };
    "#;

    #[test]
    fn shortcuts_change_no_trace() {
        let mut quick = QuickJs::new().unwrap();
        let mut plain = QuickJs { takes_shortcuts: false, ..QuickJs::new().unwrap() };
        let settings =
            Settings { mode: Mode::Programs, mangle: false, avoid: COMMON, pinned: None };
        let generated = (0..600).map(|seed| generate(seed, &settings));
        let texts = generated.map(|case| (case.source, case.goal));
        for (source, goal) in texts.chain([(ODD_VALUES.to_owned(), Goal::Script)]) {
            let program = Program::new(&source, goal, "", 1000, Some(1));
            let [quick, plain] =
                [&mut quick, &mut plain].map(|it| match it.run(&program).unwrap() {
                    Run::Finished(trace) => Run::Finished(Trace { fuel_used: 0, ..trace }),
                    other => other,
                });
            assert_eq!(quick, plain, "{source}");
            assert!(
                source != ODD_VALUES || matches!(quick, Run::Finished(it) if it.ending.is_empty())
            );
        }
    }
}
