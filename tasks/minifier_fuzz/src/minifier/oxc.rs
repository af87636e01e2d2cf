//! The oxc crates, in this process. Only workers and tests use them directly.
//!
//! The worker for oxc from source compiles this file against other versions of oxc. Each
//! `oxc_without_*` is set there if that version lacks the item: see `from_source/project.rs`.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use anyhow::Result;
use oxc_allocator::Allocator;
use oxc_codegen::{Codegen, CodegenOptions};
use oxc_compat::EngineTargets;
#[cfg(not(oxc_without_property_mangler))]
use oxc_minifier::ManglePropertiesOptions;
use oxc_minifier::{
    CompressOptions, CompressOptionsKeepNames, CompressOptionsUnused, MangleOptions,
    MangleOptionsKeepNames, MinifierOptions, PropertyReadSideEffects,
};
use oxc_parser::Parser;
use serde_json::Value;

use super::{Minified, Minifier, Request};
use crate::case::{Compress, Options};
use crate::syntax::source_type;

#[derive(Default)]
pub struct Embedded {
    arena: Allocator,
}

struct Configuration {
    minifier: MinifierOptions,
    codegen: CodegenOptions,
}

thread_local! {
    /// `Some` while a minifier call is under way, and then holds its panic message.
    static PANIC: RefCell<Option<String>> = const { RefCell::new(None) };
    /// Compiled once, since a regular expression costs more than minifying a small program.
    #[cfg(not(oxc_without_property_mangler))]
    static PROPERTIES: ManglePropertiesOptions =
        ManglePropertiesOptions::from_pattern(crate::case::MANGLED_PROPERTIES).expect("a valid pattern");
}

impl Embedded {
    pub const VERSION: &str = "0.146.0";

    fn run(&self, request: &Request) -> Result<Minified, String> {
        let Configuration { minifier, mut codegen } = configure(&request.options)?;
        let parsed = Parser::new(&self.arena, &request.source, source_type(request.goal)).parse();
        #[cfg(not(oxc_without_diagnostics))]
        let errors = &parsed.diagnostics;
        #[cfg(oxc_without_diagnostics)]
        let errors = &parsed.errors;
        if let Some(error) = errors.first() {
            return Err(error.to_string());
        }
        let mut program = parsed.program;
        let minifier = oxc_minifier::Minifier::new(minifier);
        let minified = match request.options.compress {
            Compress::DeadCodeOnly => minifier.dce(&self.arena, &mut program),
            _ => minifier.minify(&self.arena, &mut program),
        };
        codegen.source_map_path = request.source_map.then(|| "input.js".into());
        let printed = Codegen::new()
            .with_options(codegen)
            .with_scoping(minified.scoping)
            .with_private_member_mappings(minified.class_private_mappings)
            .build(&program);
        Ok(Minified::Output {
            code: printed.code,
            map: printed.map.map(|map| map.to_json_string()),
        })
    }
}

impl Minifier for Embedded {
    fn minify(&mut self, request: &Request) -> Result<Minified> {
        capture_panics();
        self.arena.reset();
        PANIC.set(Some(String::new()));
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| self.run(request)));
        let message = PANIC.take().unwrap_or_default();
        Ok(match outcome {
            Ok(result) => result.unwrap_or_else(Minified::Rejected),
            Err(_) => Minified::Crashed(message),
        })
    }

    fn restart(&mut self) {
        *self = Self::default();
    }
}

fn capture_panics() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        let default_hook = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if PANIC.with_borrow(Option::is_none) {
                return default_hook(info);
            }
            let place = info.location().map(ToString::to_string).unwrap_or_default();
            // The path up to the crate's name belongs to the machine that built it.
            let place = &place[place.rfind("/oxc_").map_or(0, |slash| slash + 1)..];
            let message = info.payload_as_str().unwrap_or_default();
            PANIC.set(Some(format!("panicked at {place}\n{message}")));
        }));
    });
}

fn configure(options: &Options) -> Result<Configuration, String> {
    let mut compress = match options.compress {
        Compress::Off => None,
        Compress::Default => Some(CompressOptions::smallest()),
        Compress::Safest => Some(CompressOptions::safest()),
        Compress::DeadCodeOnly => Some(CompressOptions::dce()),
    };
    if let Some(compress) = &mut compress {
        if options.keep_names {
            compress.keep_names = CompressOptionsKeepNames::all_true();
        }
        if let Some(year) = options.target {
            compress.target = EngineTargets::from_target(&format!("es{year}"))?;
        }
    }
    let mangle = options.mangle.then(|| MangleOptions {
        top_level: options.mangle_top_level.then_some(true),
        keep_names: MangleOptionsKeepNames::from(options.keep_names),
        ..MangleOptions::default()
    });
    let minifier = MinifierOptions {
        mangle,
        compress,
        #[cfg(not(oxc_without_property_mangler))]
        mangle_properties: (options.mangle && options.mangle_properties)
            .then(|| PROPERTIES.with(Clone::clone)),
    };
    let mut configuration = Configuration { minifier, codegen: CodegenOptions::minify() };
    if let Some(native) = &options.native {
        let mut native: Value = serde_json::from_str(native).map_err(|error| error.to_string())?;
        // The options of a compressor that is off do not switch it on.
        if let Some(fields) = native.as_object_mut().filter(|_| options.compress == Compress::Off) {
            fields.remove("compress");
        }
        configuration.apply("", &native)?;
    }
    Ok(configuration)
}

impl Configuration {
    /// Applies options in the shape that the `oxc-minify` package takes.
    fn apply(&mut self, path: &str, value: &Value) -> Result<(), String> {
        if let Value::Object(fields) = value {
            if path == ".mangle" {
                self.minifier.mangle.get_or_insert_default();
            }
            return fields
                .iter()
                .try_for_each(|(key, value)| self.apply(&format!("{path}.{key}"), value));
        }
        let name = path.trim_start_matches('.');
        self.set(name, value).ok_or_else(|| format!("this oxc has no option {name} = {value}"))
    }

    fn set(&mut self, name: &str, value: &Value) -> Option<()> {
        let MinifierOptions { compress, mangle, .. } = &mut self.minifier;
        match name.split_once('.').unwrap_or((name, "")) {
            ("compress", "") => {
                *compress = value.as_bool()?.then(|| compress.take().unwrap_or_default())
            }
            ("mangle", "") => *mangle = value.as_bool()?.then(|| mangle.take().unwrap_or_default()),
            ("compress", name) => set_compress(compress.get_or_insert_default(), name, value)?,
            ("mangle", name) => set_mangle(mangle.get_or_insert_default(), name, value)?,
            ("codegen", "" | "removeWhitespace") => self.codegen.minify = value.as_bool()?,
            _ => return None,
        }
        Some(())
    }
}

fn strings<T: FromIterator<String>>(value: &Value) -> Option<T> {
    match value {
        Value::Array(items) => items.iter().map(|item| Some(item.as_str()?.to_owned())).collect(),
        _ => Some(std::iter::once(value.as_str()?.to_owned()).collect()),
    }
}

fn set_compress(options: &mut CompressOptions, name: &str, value: &Value) -> Option<()> {
    let treeshake = &mut options.treeshake;
    let flag = value.as_bool();
    match name {
        "target" => {
            options.target = EngineTargets::from_target_list(&strings::<Vec<_>>(value)?).ok()?
        }
        "dropConsole" => options.drop_console = flag?,
        "dropDebugger" => options.drop_debugger = flag?,
        "dropLabels" => options.drop_labels = strings(value)?,
        "joinVars" => options.join_vars = flag?,
        "sequences" => options.sequences = flag?,
        "maxIterations" => options.max_iterations = Some(value.as_u64()?.try_into().ok()?),
        "keepNames.function" => options.keep_names.function = flag?,
        "keepNames.class" => options.keep_names.class = flag?,
        "unused" if value == "keep_assign" => options.unused = CompressOptionsUnused::KeepAssign,
        "unused" if flag? => options.unused = CompressOptionsUnused::Remove,
        "unused" => options.unused = CompressOptionsUnused::Keep,
        "treeshake.annotations" => treeshake.annotations = flag?,
        "treeshake.manualPureFunctions" => treeshake.manual_pure_functions = strings(value)?,
        "treeshake.propertyWriteSideEffects" => treeshake.property_write_side_effects = flag?,
        "treeshake.unknownGlobalSideEffects" => treeshake.unknown_global_side_effects = flag?,
        "treeshake.invalidImportSideEffects" => treeshake.invalid_import_side_effects = flag?,
        "treeshake.propertyReadSideEffects" if value == "always" || flag? => {
            treeshake.property_read_side_effects = PropertyReadSideEffects::All;
        }
        "treeshake.propertyReadSideEffects" => {
            treeshake.property_read_side_effects = PropertyReadSideEffects::None;
        }
        _ => return None,
    }
    Some(())
}

fn set_mangle(options: &mut MangleOptions, name: &str, value: &Value) -> Option<()> {
    let flag = value.as_bool();
    match name {
        "toplevel" => options.top_level = Some(flag?),
        "keepNames" => options.keep_names = flag?.into(),
        "keepNames.function" => options.keep_names.function = flag?,
        "keepNames.class" => options.keep_names.class = flag?,
        "debug" => options.debug = flag?,
        #[cfg(not(oxc_without_reserved_names))]
        "reserved" => {
            options.reserved.extend(strings::<Vec<_>>(value)?.into_iter().map(Into::into))
        }
        _ => return None,
    }
    Some(())
}
