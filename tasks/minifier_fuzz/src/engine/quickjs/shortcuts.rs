//! The commonest work of the harness, in Rust, since QuickJS interprets its JavaScript slowly.
//!
//! `js/describe.js` says what a trace is. This gives the same text or none, and then that decides.

use std::fmt::Write;

use rquickjs::{Array, Ctx, Function, Object, Value, qjs};
use rustc_hash::{FxHashMap, FxHashSet};

use super::fields::{Field, Identity, Key, Keys, identity, is_extensible, prototype, with_text};

const MAX_DEPTH: usize = 12;
/// A longer line is left to the harness, whose memory has a limit.
const MAX_BYTES: usize = 16_000;

const LENGTH: Key = Key(qjs::JS_ATOM_length as _);
const NAME: Key = Key(qjs::JS_ATOM_name as _);
const MESSAGE: Key = Key(qjs::JS_ATOM_message as _);
const STACK: Key = Key(qjs::JS_ATOM_stack as _);
const PROTOTYPE: Key = Key(qjs::JS_ATOM_prototype as _);
const CONSTRUCTOR: Key = Key(qjs::JS_ATOM_constructor as _);
const TO_STRING_TAG: Key = Key(qjs::JS_ATOM_Symbol_toStringTag as _);

/// What a realm starts with. The harness keeps all of it alive, so no identity is used again.
struct BuiltIns {
    globals: FxHashSet<Identity>,
    /// By prototype, the names of the classes that the harness knows.
    classes: FxHashMap<Identity, String>,
    /// The prototypes of plain objects, arrays and functions.
    plain: [Option<Identity>; 3],
}

/// Makes the function that describes a list of values, or gives `undefined`.
pub fn describer<'js>(
    ctx: Ctx<'js>,
    globals: Vec<Value<'js>>,
    classes: Vec<Array<'js>>,
    plain: Vec<Value<'js>>,
) -> rquickjs::Result<Function<'js>> {
    let mut built_ins = BuiltIns {
        globals: globals.iter().filter_map(identity).collect(),
        classes: FxHashMap::default(),
        plain: [0, 1, 2].map(|at| identity(&plain[at])),
    };
    for class in classes {
        built_ins.classes.extend(identity(&class.get(0)?).zip(Some(class.get(1)?)));
    }
    Function::new(ctx, move |values: Array<'js>, is_own_error: Function<'js>| {
        let (text, seen) = (String::with_capacity(64), Vec::new());
        let mut line = Line { built_ins: &built_ins, is_own_error, text, seen, depth: 0 };
        for (at, value) in values.iter().enumerate() {
            line.text.extend((at > 0).then_some(' '));
            line.value(&value.ok()?)?;
        }
        Some(line.text)
    })
}

/// Makes the function that lists the globals which were added since now. It gives `undefined` if
/// anything else has changed, or if one of them is not enumerable.
pub fn watch_globals<'js>(ctx: Ctx<'js>) -> rquickjs::Result<Function<'js>> {
    let global = ctx.globals();
    let keys = Keys::of(&global).ok_or(rquickjs::Error::Allocation)?;
    let state = |global: &Object, key| {
        let field = Field::of(global, key).filter(|it| !it.is_enumerable() && !it.is_accessor())?;
        // The globals that are no objects cannot be changed.
        Some((key, identity(&field.value)))
    };
    let originals = Vec::from_iter(keys.iter().map(|key| state(&global, key)));
    Function::new(ctx, move |ctx: Ctx<'js>| {
        let global = ctx.globals();
        let (keys, mut added) = (Keys::of(&global)?, Vec::new());
        let mut originals = originals.iter().peekable();
        for key in keys.iter() {
            let now = state(&global, key);
            if now.is_none() || originals.next_if(|original| **original == now).is_none() {
                Field::of(&global, key).filter(Field::is_enumerable)?;
                added.push(Some(key.to_value(&ctx)).filter(Value::is_string)?);
            }
        }
        originals.next().is_none().then_some(added)
    })
}

/// Which of an object's hidden properties go without saying.
#[derive(Clone, Copy, PartialEq)]
enum Implied {
    Nothing,
    Length,
    Function,
    Error,
}

struct Line<'a, 'js> {
    built_ins: &'a BuiltIns,
    is_own_error: Function<'js>,
    text: String,
    seen: Vec<Identity>,
    depth: usize,
}

impl<'js> Line<'_, 'js> {
    fn value(&mut self, value: &Value<'js>) -> Option<()> {
        let text = &mut self.text;
        if text.len() > MAX_BYTES || value.is_symbol() {
            return None;
        }
        if let Some(identity) = identity(value) {
            return self.reference(value, identity);
        }
        if let Some(number) = value.as_int() {
            write!(text, "{number}").ok()
        } else if value.is_string() {
            with_text(value, |string| quote(string, text))?
        } else if value.as_float().is_some_and(|it| it == 0.0 && it.is_sign_negative()) {
            write!(text, "-0").ok()
        } else {
            with_text(value, |primitive| text.push_str(primitive))?;
            text.extend(value.is_big_int().then_some('n'));
            Some(())
        }
    }

    fn reference(&mut self, object: &Value<'js>, identity: Identity) -> Option<()> {
        if let Some(at) = self.seen.iter().position(|seen| *seen == identity) {
            return write!(self.text, "[object {} again]", at + 1).ok();
        }
        let is_plain = !object.is_proxy() && is_extensible(object);
        if !is_plain || self.depth > MAX_DEPTH || self.built_ins.globals.contains(&identity) {
            return None;
        }
        self.seen.push(identity);
        self.depth += 1;
        self.object(object)?;
        self.depth -= 1;
        Some(())
    }

    fn object(&mut self, object: &Value<'js>) -> Option<()> {
        let above = prototype(object);
        let [is_object, is_array, is_function] =
            self.built_ins.plain.map(|it| it == identity(&above));
        if object.is_array() {
            let length = Field::of(object, LENGTH)?.value.as_int().filter(|_| is_array)?;
            self.text.push('[');
            self.fields(object, length as u32, Implied::Length)?;
            self.text.push(']');
            return Some(());
        }
        let (tag, implied) = if object.is_function() {
            let own = Field::of(object, PROTOTYPE).filter(|it| !it.is_accessor());
            let is_class = own.is_some_and(|it| !it.is_writable());
            (
                if is_class { "[class]" } else { is_function.then_some("[function]")? },
                Implied::Function,
            )
        } else if object.is_error() {
            let class = self.built_ins.classes.get(&identity(&above)?)?;
            let is_engines = !self.is_own_error.call::<_, bool>((object.clone(),)).ok()?;
            is_engines.then(|| write!(self.text, "<{class}>").ok())??;
            ("", Implied::Error)
        } else if is_object {
            ("", Implied::Nothing)
        } else {
            (self.class(above)?, Implied::Length)
        };
        self.text.extend([tag, "{"]);
        if self.fields(object, 0, implied)? || implied == Implied::Nothing {
            self.text.push('}');
        } else {
            self.text.pop();
        }
        Some(())
    }

    /// What an object is called if it inherits from no built-in class.
    fn class(&self, mut above: Value<'js>) -> Option<&'static str> {
        if above.is_null() {
            return Some("[no prototype]");
        }
        while let Some(identity) = identity(&above) {
            if above.is_proxy()
                || self.built_ins.classes.contains_key(&identity)
                || Field::of(&above, TO_STRING_TAG).is_some()
            {
                return None;
            }
            above = prototype(&above);
        }
        Some("Instance")
    }

    /// Says whether it wrote any.
    fn fields(&mut self, object: &Value<'js>, length: u32, implied: Implied) -> Option<bool> {
        let (keys, start, mut index) = (Keys::of(object)?, self.text.len(), 0);
        for key in keys.iter() {
            let field = Field::of(object, key).filter(|it| !it.is_accessor())?;
            if !field.is_enumerable() && is_implied(implied, key, &field.value)? {
                continue;
            }
            let flags = [
                (self.text.len() > start, ", "),
                (!field.is_enumerable(), "hidden "),
                (!field.is_writable(), "readonly "),
                (
                    field.is_writable() && field.is_enumerable() && !field.is_configurable(),
                    "sealed ",
                ),
            ];
            self.text.extend(flags.into_iter().filter_map(|(holds, word)| holds.then_some(word)));
            if index < length && key.index() == Some(index) {
                index += 1;
            } else {
                self.key(&key.to_value(object.ctx()))?;
            }
            self.value(&field.value)?;
        }
        if index < length {
            let comma = if self.text.len() > start { ", " } else { "" };
            write!(self.text, "{comma}length: {length}").ok()?;
        }
        Some(self.text.len() > start)
    }

    fn key(&mut self, key: &Value) -> Option<()> {
        let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        let write = |name: &str| match !name.is_empty() && name.bytes().all(is_word) {
            true => self.text.write_str(name).ok(),
            false => quote(name, &mut self.text),
        };
        key.is_string().then(|| with_text(key, write))???;
        self.text.write_str(": ").ok()
    }
}

/// `None` for the rarer hidden properties, which the harness knows more about.
fn is_implied(implied: Implied, key: Key, value: &Value) -> Option<bool> {
    Some(match key {
        LENGTH => implied != Implied::Nothing,
        NAME => implied == Implied::Function,
        MESSAGE | STACK => implied == Implied::Error,
        CONSTRUCTOR => value.is_function(),
        PROTOTYPE => {
            implied == Implied::Function
                && value.is_object()
                && !value.is_function()
                && !value.is_proxy()
                && Keys::of(value)?.iter().all(|key| key == CONSTRUCTOR)
        }
        _ if implied == Implied::Nothing && value.is_function() => false,
        _ => return None,
    })
}

/// As `JSON.stringify` does.
fn quote(string: &str, text: &mut String) -> Option<()> {
    (string.len() <= MAX_BYTES).then(|| serde_json::to_string(string).ok())?.map(|it| *text += &it)
}
