//! QuickJS in this process. Only workers and tests use it directly.

use std::cell::Cell;
use std::rc::Rc;

use anyhow::{Result, anyhow};
use rquickjs::promise::PromiseState;
use rquickjs::{
    Coerced, Context, Ctx, Function, Module, Object, Persistent, Runtime, Value, WriteOptions, qjs,
};

use super::{Engine, HARNESS, Program, Run, Trace};
use crate::case::Goal;
use crate::process::{Phase, measure, switch_phase};
use crate::verdict::Skip;

const MEMORY_LIMIT: usize = 512 << 20;
const STACK_LIMIT: usize = 1 << 20;
/// A realm keeps every module that it ever ran, so a shared one is retired after this many runs.
const RUNS_PER_REALM: u32 = 256;

pub struct QuickJs {
    shared: Option<(u64, Realm)>,
    harness_bytecode: Vec<u8>,
}

/// Fields drop in order, and values must go before the runtime that owns them.
struct Realm {
    harness: Persistent<Object<'static>>,
    indirect_eval: Persistent<Function<'static>>,
    context: Context,
    /// Below zero once the program has been interrupted.
    fuel: Rc<Cell<i64>>,
    runs: u32,
}

impl QuickJs {
    pub const VERSION: &str = "0.18.0";

    pub fn new() -> Result<Self> {
        let harness_bytecode = Context::full(&Runtime::new()?)?.with(|ctx| {
            let options =
                WriteOptions { strip_source: true, strip_debug: true, ..Default::default() };
            Module::declare(ctx, "harness", HARNESS)?.write(options)
        })?;
        Ok(Self { shared: None, harness_bytecode })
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
        let context = Context::full(&runtime)?;
        let (harness, indirect_eval) = context.with(|ctx| {
            // SAFETY: this process wrote the bytecode, and `self` outlives every realm.
            let (module, _) =
                unsafe { Module::load(ctx.clone(), &self.harness_bytecode) }?.eval()?;
            let is_proxy = Function::new(ctx.clone(), |value: Value| value.is_proxy())?;
            let is_error = Function::new(ctx.clone(), |value: Value| value.is_error())?;
            let tracing =
                |starts: bool| switch_phase(if starts { Phase::Trace } else { Phase::Execute });
            let harness: Object = module.get::<_, Function>("default")?.call((
                is_proxy,
                is_error,
                Function::new(ctx.clone(), tracing)?,
            ))?;
            let indirect_eval: Function = ctx.globals().get("eval")?;
            rquickjs::Result::Ok((
                Persistent::save(&ctx, harness),
                Persistent::save(&ctx, indirect_eval),
            ))
        })?;
        Ok(Realm { harness, indirect_eval, context, fuel, runs: 0 })
    }
}

impl Engine for QuickJs {
    fn run(&mut self, program: &Program) -> Result<Run> {
        let session = program.session.filter(|_| program.prelude.is_empty());
        let mut realm = match self.shared.take_if(|(current, _)| Some(*current) == session) {
            Some((_, realm)) => realm,
            None => measure(Phase::MakeContexts, || self.new_realm())
                .map_err(|error| anyhow!("QuickJS did not start: {error}"))?,
        };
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
        let harness = self.harness.clone().restore(ctx)?;
        let method = |name: &str| harness.get::<_, Function>(name);
        let threw = || method("threw")?.call::<_, ()>((ctx.catch(),));
        let invalid = || Ok((Run::Invalid(ctx.catch().get::<Coerced<String>>()?.0), true));
        if !program.prelude.is_empty() && eval_script(ctx, &program.prelude, 0).is_err() {
            threw()?;
        }

        let mut module = None;
        if program.goal == Goal::Module {
            let Ok(declared) = Module::declare(ctx.clone(), "case", &*program.source) else {
                return invalid();
            };
            let Ok(evaluated) = declared.eval() else { return invalid() };
            module = Some(evaluated);
        } else if self.start_script(ctx, &program.source, shared).is_err() {
            let error = ctx.catch();
            // Compiling apart costs a second parse, so it is done only to explain a failure.
            if eval_script(ctx, &program.source, qjs::JS_EVAL_FLAG_COMPILE_ONLY).is_err() {
                return invalid();
            }
            ctx.throw(error);
            threw()?;
        }

        loop {
            while self.fuel.get() >= 0 && ctx.drain_jobs().is_err() {
                ctx.catch();
            }
            if self.fuel.get() < 0 || !method("runTimer")?.call::<_, bool>(())? {
                break;
            }
        }
        if module.as_ref().is_some_and(|(_, done)| matches!(done.result::<Value>(), Some(Err(_)))) {
            threw()?;
        }

        switch_phase(Phase::Trace);
        let fuel_used = (i64::from(program.fuel) - self.fuel.get()) as u32;
        if self.fuel.get() >= 0 {
            self.fuel.set(i64::MAX);
        }
        let namespace = module.as_ref().map(|(module, _)| module.namespace()).transpose()?;
        let parts: Vec<rquickjs::String> = method("finish")?.call((namespace,))?;
        let part = |index: usize| lossy(&parts[index]);
        let (log, mut ending, bindings, exhausted) = (part(0)?, part(1)?, part(2)?, part(3)?);
        if !exhausted.is_empty()
            && let Ok(skip) = serde_json::from_value(exhausted.into())
        {
            return Ok((Run::Exhausted(skip), false));
        }
        if ending.is_empty()
            && module.is_some_and(|(_, done)| done.state() == PromiseState::Pending)
        {
            ending = "never finished".to_owned();
        }
        let reusable = shared && method("clean")?.call(())?;
        Ok((Run::Finished(Trace { log, ending, bindings, fuel_used }), reusable))
    }

    fn start_script(&self, ctx: &Ctx, source: &str, shared: bool) -> rquickjs::Result<()> {
        if shared {
            self.indirect_eval.clone().restore(ctx)?.call((source,))
        } else {
            eval_script(ctx, source, 0)
        }
    }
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
