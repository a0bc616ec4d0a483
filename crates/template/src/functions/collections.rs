//! Sprig's defaults, lists and dictionaries.

use std::collections::HashSet;

use gotmpl::Value;

use super::signature::{Dict, Parameter, wrong_count};
use super::{Lookup, apply};
use crate::fault::{Fault, Result};
use crate::value::{list, map};

pub(super) fn call(name: &str, args: &[Value]) -> Lookup {
    defaults(name, args).or_else(|| lists(name, args)).or_else(|| dictionaries(name, args))
}

fn defaults(name: &str, args: &[Value]) -> Lookup {
    Some(match name {
        "default" => {
            let given = args.get(1).filter(|value| value.is_truthy());
            given.or(args.first()).cloned().ok_or_else(wrong_count)
        }
        "coalesce" => Ok(args.iter().find(|v| v.is_truthy()).cloned().unwrap_or(Value::Nil)),
        "empty" => apply(args, |value: &Value| !value.is_truthy()),
        "all" => Ok(Value::Bool(args.iter().all(Value::is_truthy))),
        "any" => Ok(Value::Bool(args.iter().any(Value::is_truthy))),
        "ternary" => {
            apply(args, |yes: &Value, no: &Value, test: bool| if test { yes } else { no }.clone())
        }
        "deepEqual" => apply(args, |left: &Value, right: &Value| left == right),
        "kindOf" => apply(args, kind_of),
        "typeOf" => apply(args, type_of),
        "kindIs" => apply(args, |name: &str, value: &Value| is_named(name, kind_of(value))),
        "typeIs" | "typeIsLike" => {
            apply(args, |name: &str, value: &Value| is_named(name, type_of(value)))
        }
        _ => return None,
    })
}

fn kind_of(value: &Value) -> &'static str {
    match value {
        Value::Nil => "invalid",
        Value::List(_) => "slice",
        _ => value.type_name(),
    }
}

fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Nil => "<nil>",
        Value::List(_) => "[]interface {}",
        Value::Map(_) => "map[string]interface {}",
        _ => value.type_name(),
    }
}

/// We cannot tell Go's `int` from its `int64`.
fn is_named(name: &str, own: &str) -> bool {
    name == own || (name, own) == ("int64", "int")
}

fn lists(name: &str, args: &[Value]) -> Lookup {
    let only = |items: &[Value], keep: &mut dyn FnMut(&Value) -> bool| {
        list(items.iter().filter(|item| keep(item)).cloned())
    };
    Some(match name {
        "list" | "tuple" => Ok(list(args.to_vec())),
        "first" => apply(args, |items: &[Value]| items.first().cloned()),
        "last" => apply(args, |items: &[Value]| items.last().cloned()),
        "rest" => apply(args, |items: &[Value]| list(items.iter().skip(1).cloned())),
        "initial" => apply(args, |items: &[Value]| list(items.iter().rev().skip(1).rev().cloned())),
        "reverse" => apply(args, |items: &[Value]| list(items.iter().rev().cloned())),
        "append" | "push" => {
            apply(args, |items: &[Value], new: &Value| list(items.iter().chain([new]).cloned()))
        }
        "prepend" => apply(args, |items: &[Value], new: &Value| {
            list([new].into_iter().chain(items).cloned())
        }),
        "chunk" => apply(args, |size: i64, items: &[Value]| match usize::try_from(size) {
            Ok(size @ 1..) => Ok(list(items.chunks(size).map(|chunk| list(chunk.to_vec())))),
            _ => Err(Fault::invalid("the size is not positive")),
        }),
        "slice" => first_and_rest::<&[Value]>(args).and_then(|(items, bounds)| {
            let bound = |index: usize| bounds.get(index).and_then(Value::as_int);
            match items {
                [] => Ok(Value::Nil),
                _ => args[0].slice(bound(0), bound(1)).map_err(|_| Fault::invalid("out of range")),
            }
        }),
        "concat" => each::<&[Value]>(args).map(|lists| list(lists.concat())),
        "compact" => apply(args, |items: &[Value]| only(items, &mut Value::is_truthy)),
        "uniq" => apply(args, |items: &[Value]| {
            let mut seen = HashSet::new();
            only(items, &mut |item| seen.insert(format!("{item:?}")))
        }),
        "without" => first_and_rest(args)
            .map(|(items, unwanted)| only(items, &mut |item| !unwanted.contains(item))),
        "has" => apply(args, |wanted: &Value, items: &Value| {
            Ok(*items != Value::Nil && <&[Value]>::read(items)?.contains(wanted))
        }),
        _ => return None,
    })
}

fn dictionaries(name: &str, args: &[Value]) -> Lookup {
    Some(match name {
        "dict" => Ok(map(args
            .chunks(2)
            .map(|pair| (pair[0].to_string(), pair.get(1).cloned().unwrap_or_else(|| "".into()))))),
        "get" => apply(args, |dict: &Dict, key: &str| dict.get(key).cloned().unwrap_or("".into())),
        "hasKey" => apply(args, |dict: &Dict, key: &str| dict.contains_key(key)),
        // Go leaves the order of these two open.
        "keys" => each::<&Dict>(args).map(|all| list(all.iter().flat_map(|d| d.keys().cloned()))),
        "values" => apply(args, |dict: &Dict| list(dict.values().cloned())),
        "pick" => select(args, true),
        "omit" => select(args, false),
        "pluck" => first_and_rest::<&str>(args).and_then(|(key, dicts)| {
            Ok(list(each::<&Dict>(dicts)?.iter().filter_map(|dict| dict.get(key).cloned())))
        }),
        "dig" => dig(args),
        _ => return None,
    })
}

fn select(args: &[Value], named: bool) -> Result<Value> {
    let (dict, keys) = first_and_rest::<&Dict>(args)?;
    let keys = each::<&str>(keys)?;
    let entries = dict.iter().filter(|(key, _)| keys.contains(&&***key) == named);
    Ok(map(entries.map(|(key, value)| (key, value.clone()))))
}

fn dig(args: &[Value]) -> Result<Value> {
    let [keys @ .., default, dict] = args else { return Err(wrong_count()) };
    let mut found = dict;
    for key in each::<&str>(keys)? {
        match <&Dict>::read(found)?.get(key) {
            Some(value) => found = value,
            None => return Ok(default.clone()),
        }
    }
    Ok(found.clone())
}

fn each<'a, T: Parameter<'a>>(args: &'a [Value]) -> Result<Vec<T>> {
    args.iter().map(T::read).collect()
}

fn first_and_rest<'a, T: Parameter<'a>>(args: &'a [Value]) -> Result<(T, &'a [Value])> {
    let (first, rest) = args.split_first().ok_or_else(wrong_count)?;
    Ok((T::read(first)?, rest))
}
