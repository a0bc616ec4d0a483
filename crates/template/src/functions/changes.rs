//! Sprig's functions that change a map in place. The library's values cannot change, so these give
//! the new map, and `probes` assigns it to the variable that held the old one.

use std::sync::Arc;

use gotmpl::Value;

use super::signature::{Dict, Parameter, wrong_count};
use super::{Lookup, apply};
use crate::fault::Result;

pub(crate) const IN_PLACE: [&str; 6] =
    ["set", "unset", "merge", "mergeOverwrite", "mustMerge", "mustMergeOverwrite"];

pub(super) fn call(name: &str, args: &[Value]) -> Lookup {
    Some(match name {
        "set" => apply(args, |dict: &Dict, key: &str, value: &Value| {
            changed(dict, |dict| _ = dict.insert(key.into(), value.clone()))
        }),
        "unset" => apply(args, |dict: &Dict, key: &str| changed(dict, |dict| _ = dict.remove(key))),
        "merge" => merge_all(args, false),
        "mergeOverwrite" => merge_all(args, true),
        "deepCopy" => apply(args, Value::clone),
        _ => return None,
    })
}

fn changed(dict: &Dict, change: impl FnOnce(&mut Dict)) -> Value {
    let mut dict = dict.clone();
    change(&mut dict);
    Value::Map(Arc::new(dict))
}

fn merge_all(args: &[Value], overwrites: bool) -> Result<Value> {
    let dicts = args.iter().map(<&Dict>::read).collect::<Result<Vec<_>>>()?;
    let (first, others) = dicts.split_first().ok_or_else(wrong_count)?;
    Ok(changed(first, |dict| others.iter().for_each(|other| merge(dict, other, overwrites))))
}

/// An empty value counts as an absent one.
fn merge(dict: &mut Dict, other: &Dict, overwrites: bool) {
    for (key, value) in other {
        match (dict.get_mut(key), value) {
            (Some(Value::Map(own)), Value::Map(inner)) => {
                merge(Arc::make_mut(own), inner, overwrites);
            }
            (_, Value::Nil) if !overwrites => {}
            (Some(own), _) if !overwrites && own.is_truthy() => {}
            _ => _ = dict.insert(key.clone(), value.clone()),
        }
    }
}
