//! Reading an object's own properties without running any of its code.

use std::mem::MaybeUninit;
use std::ptr;

use rquickjs::{Ctx, Value, qjs};

/// QuickJS keeps a small index in the key itself, under this bit.
const INDEX_BIT: u32 = 1 << 31;

/// Tells one live object from another.
pub type Identity = usize;

pub fn identity(value: &Value) -> Option<Identity> {
    // SAFETY: the value of an object is a pointer, which is not followed.
    value.is_object().then(|| unsafe { qjs::JS_VALUE_GET_PTR(value.as_raw()) } as usize)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Key(pub qjs::JSAtom);

impl Key {
    pub fn index(self) -> Option<u32> {
        (self.0 & INDEX_BIT != 0).then_some(self.0 & !INDEX_BIT)
    }

    /// The string or symbol.
    pub fn to_value<'js>(self, ctx: &Ctx<'js>) -> Value<'js> {
        // SAFETY: a key is built in or held by its `Keys`, and `Value` takes over the result.
        unsafe { Value::from_raw(ctx.clone(), qjs::JS_AtomToValue(ctx.as_raw().as_ptr(), self.0)) }
    }
}

/// An object's own keys, in order.
pub struct Keys<'js> {
    ctx: Ctx<'js>,
    table: *mut qjs::JSPropertyEnum,
    count: u32,
}

impl<'js> Keys<'js> {
    /// `object` is no proxy. `None` if memory has run out.
    pub fn of(object: &Value<'js>) -> Option<Self> {
        let (ctx, mut table, mut count) = (object.ctx().clone(), ptr::null_mut(), 0);
        let all = (qjs::JS_GPN_STRING_MASK | qjs::JS_GPN_SYMBOL_MASK) as _;
        // SAFETY: the call fills in the table and its length, which `drop` frees.
        let status = unsafe {
            qjs::JS_GetOwnPropertyNames(
                ctx.as_raw().as_ptr(),
                &mut table,
                &mut count,
                object.as_raw(),
                all,
            )
        };
        (status == 0).then(|| Self { ctx, table, count })
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Key> {
        // SAFETY: the table has `count` entries.
        (0..self.count as usize).map(|at| Key(unsafe { (*self.table.add(at)).atom }))
    }
}

impl Drop for Keys<'_> {
    fn drop(&mut self) {
        // SAFETY: the table came from `JS_GetOwnPropertyNames`, and is freed once.
        unsafe { qjs::JS_FreePropertyEnum(self.ctx.as_raw().as_ptr(), self.table, self.count) }
    }
}

pub struct Field<'js> {
    flags: u32,
    /// `undefined` for an accessor.
    pub value: Value<'js>,
}

impl<'js> Field<'js> {
    /// `object` is no proxy and no module namespace, whose properties can throw.
    pub fn of(object: &Value<'js>, key: Key) -> Option<Self> {
        let (ctx, mut found) = (object.ctx(), MaybeUninit::<qjs::JSPropertyDescriptor>::uninit());
        // SAFETY: on success the descriptor is filled in, and each of its values is taken over.
        unsafe {
            let raw = ctx.as_raw().as_ptr();
            if qjs::JS_GetOwnProperty(raw, found.as_mut_ptr(), object.as_raw(), key.0) != 1 {
                return None;
            }
            let found = found.assume_init();
            let flags = found.flags as u32;
            if flags & qjs::JS_PROP_GETSET != 0 {
                qjs::JS_FreeValue(raw, found.getter);
                qjs::JS_FreeValue(raw, found.setter);
            }
            Some(Self { flags, value: Value::from_raw(ctx.clone(), found.value) })
        }
    }

    pub fn is_accessor(&self) -> bool {
        self.flags & qjs::JS_PROP_GETSET != 0
    }

    pub fn is_enumerable(&self) -> bool {
        self.flags & qjs::JS_PROP_ENUMERABLE != 0
    }

    pub fn is_writable(&self) -> bool {
        self.flags & qjs::JS_PROP_WRITABLE != 0
    }

    pub fn is_configurable(&self) -> bool {
        self.flags & qjs::JS_PROP_CONFIGURABLE != 0
    }
}

pub fn is_extensible(object: &Value) -> bool {
    // SAFETY: a plain query of a live object.
    unsafe { qjs::JS_IsExtensible(object.ctx().as_raw().as_ptr(), object.as_raw()) == 1 }
}

/// `object` is no proxy.
pub fn prototype<'js>(object: &Value<'js>) -> Value<'js> {
    let ctx = object.ctx();
    // SAFETY: `Value` takes over the result.
    unsafe {
        Value::from_raw(ctx.clone(), qjs::JS_GetPrototype(ctx.as_raw().as_ptr(), object.as_raw()))
    }
}

/// Gives `read` a primitive as text. `None` for a lone surrogate, which UTF-8 cannot hold.
pub fn with_text<T>(primitive: &Value, read: impl FnOnce(&str) -> T) -> Option<T> {
    let (raw, mut length) = (primitive.ctx().as_raw().as_ptr(), 0);
    // SAFETY: the pointer and length describe bytes that live until they are freed here.
    unsafe {
        let start = qjs::JS_ToCStringLen2(raw, &mut length, primitive.as_raw(), false);
        if start.is_null() {
            return None;
        }
        let bytes = std::slice::from_raw_parts(start.cast::<u8>(), length as usize);
        let result = str::from_utf8(bytes).ok().map(read);
        qjs::JS_FreeCString(raw, start);
        result
    }
}
