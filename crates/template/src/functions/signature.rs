//! Calls a typed Rust function with a template's arguments, checking them as Go does.

use std::collections::BTreeMap;
use std::sync::Arc;

use gotmpl::Value;

use crate::fault::{Fault, Result};

pub(crate) type Dict = BTreeMap<Arc<str>, Value>;

pub(crate) fn apply<'a, A>(args: &'a [Value], function: impl Function<'a, A>) -> Result<Value> {
    function.call(args)
}

/// A function whose parameters are the tuple `A`.
pub(crate) trait Function<'a, A> {
    fn call(self, args: &'a [Value]) -> Result<Value>;
}

macro_rules! function {
    ($($name:ident: $type:ident),*) => {
        impl<'a, F, R: Return, $($type: Parameter<'a>),*> Function<'a, ($($type,)*)> for F
        where
            F: FnOnce($($type),*) -> R,
        {
            fn call(self, args: &'a [Value]) -> Result<Value> {
                let [$($name),*] = args else { return Err(wrong_count()) };
                self($($type::read($name)?),*).into_value()
            }
        }
    };
}

function!();
function!(a: A);
function!(a: A, b: B);
function!(a: A, b: B, c: C);

pub(crate) fn wrong_count() -> Fault {
    Fault::invalid("wrong number of arguments")
}

pub(crate) trait Parameter<'a>: Sized {
    fn read(value: &'a Value) -> Result<Self>;
}

macro_rules! parameter {
    ($type:ty, $name:literal, $pattern:pat => $content:expr) => {
        impl<'a> Parameter<'a> for $type {
            fn read(value: &'a Value) -> Result<Self> {
                match value {
                    $pattern => Ok($content),
                    _ => Err(mismatch($name, value)),
                }
            }
        }
    };
}

parameter!(bool, "bool", Value::Bool(flag) => *flag);
parameter!(i64, "int", Value::Int(whole) => *whole);
parameter!(&'a str, "string", Value::String(text) => text);
parameter!(&'a [Value], "list", Value::List(items) => items);

impl<'a> Parameter<'a> for &'a Dict {
    fn read(value: &'a Value) -> Result<Self> {
        static NIL: Dict = Dict::new();
        match value {
            Value::Map(map) => Ok(map),
            Value::Nil => Ok(&NIL),
            _ => Err(mismatch("map", value)),
        }
    }
}

impl<'a> Parameter<'a> for &'a Value {
    fn read(value: &'a Value) -> Result<Self> {
        Ok(value)
    }
}

fn mismatch(expected: &str, value: &Value) -> Fault {
    Fault::Invalid(format!("expected {expected}, got {}", value.type_name()))
}

pub(crate) trait Return {
    fn into_value(self) -> Result<Value>;
}

macro_rules! returns {
    ($($type:ty => $convert:expr),*) => {$(
        impl Return for $type {
            fn into_value(self) -> Result<Value> {
                Ok($convert(self))
            }
        }
    )*};
}

returns!(
    Value => std::convert::identity,
    bool => Value::Bool,
    i64 => Value::Int,
    f64 => Value::Float,
    String => Value::from,
    &str => Value::from
);

impl Return for Option<Value> {
    fn into_value(self) -> Result<Value> {
        Ok(self.unwrap_or(Value::Nil))
    }
}

impl<T: Return> Return for Result<T> {
    fn into_value(self) -> Result<Value> {
        self?.into_value()
    }
}
