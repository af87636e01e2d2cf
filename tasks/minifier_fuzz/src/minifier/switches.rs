//! The options that turn one part of a minifier off or on.

use serde_json::{Value, json};

use super::Family;
use super::native::overlay;
use crate::case::{Compress, Options};

impl Family {
    /// Each single pass that may be on under `options`, and the options with it turned off.
    pub fn passes(self, options: &Options) -> Vec<(&'static str, Options)> {
        let row = self.row();
        let stage = if row.dialect.has_stages() { "compress." } else { "" };
        let names = row.switches.iter().flat_map(|list| list.split_whitespace());
        names
            .filter(|_| stage.is_empty() || options.compress != Compress::Off)
            .map(|name| (name, options.with_native(&format!("{stage}{name}"), json!(false))))
            .collect()
    }

    /// Each switch that may be on under `options`, and the options with it turned off.
    pub fn switches(self, options: &Options) -> Vec<(&'static str, Options)> {
        let off = |path: &str| options.with_native(path, json!(false));
        let mut switches = self.passes(options);
        if self.row().dialect.has_stages() {
            switches.push(("mangle", Options { mangle: false, ..off("mangle") }));
            let compresses = options.compress != Compress::Off;
            switches.extend(compresses.then(|| ("compress", off("compress"))));
        }
        switches
    }

    /// `options` with one pass turned off, in every way.
    pub fn with_one_off(self, options: &Options) -> Vec<Options> {
        self.passes(options).into_iter().map(|(_, without)| without).collect()
    }

    /// `options` with one more thing turned on, in every way.
    pub fn with_one_on(self, options: &Options) -> Vec<Options> {
        let on = |extra: &&str| options.overlaid(extra.parse().expect("an extra is JSON"));
        self.row().extras.iter().map(on).collect()
    }
}

impl Options {
    fn native_value(&self) -> Value {
        self.native.as_ref().and_then(|json| json.parse().ok()).unwrap_or_else(|| json!({}))
    }

    /// The minifier's own options that take effect: those of a compressor that is off do not.
    pub fn laid_over(&self) -> Value {
        let mut native = self.native_value();
        if let Some(fields) = native.as_object_mut().filter(|_| self.compress == Compress::Off) {
            fields.remove("compress");
        }
        native
    }

    /// These options, with more of the minifier's own.
    pub fn overlaid(&self, more: Value) -> Self {
        let mut native = self.native_value();
        overlay(&mut native, more);
        self.with_all_native(native)
    }

    /// These options, with the minifier's own option at the dotted `path` set to `value`.
    pub fn with_native(&self, path: &str, value: Value) -> Self {
        let mut native = self.native_value();
        *path.split('.').fold(&mut native, |place, key| {
            if !place.is_object() {
                *place = json!({});
            }
            &mut place[key]
        }) = value;
        self.with_all_native(native)
    }

    /// Options are compared and stored as text, so their keys have one order.
    fn with_all_native(&self, mut native: Value) -> Self {
        native.sort_all_objects();
        Self { native: Some(native.to_string()), ..self.clone() }
    }
}
