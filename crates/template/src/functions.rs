//! The functions of each dialect. A lookup gives `None` for a name that it does not have.
//!
//! Left out are those that use the environment or the network.

mod addresses;
mod cases;
mod changes;
mod collections;
mod encodings;
mod extensions;
mod numbers;
mod patterns;
mod prose;
mod signature;
mod strings;
mod unpredictable;

use gotmpl::Value;

use crate::fault::Result;

pub(crate) use changes::IN_PLACE;
pub(crate) use signature::apply;

pub(crate) type Lookup = Option<Result<Value>>;

/// The operator has slim-sprig, which lacks `semverCompare` among others.
pub(crate) fn resource_set(name: &str, args: &[Value]) -> Lookup {
    extensions::operator(name, args).or_else(|| slim_sprig(name, args))
}

pub(crate) fn helmfile(name: &str, args: &[Value]) -> Lookup {
    extensions::helmfile(name, args).or_else(|| sprig(name, args))
}

pub(crate) fn application_set(name: &str, args: &[Value]) -> Lookup {
    extensions::application_set(name, args)
        .or_else(|| sprig(name, args))
        .or_else(|| unpredictable::call(name))
}

fn sprig(name: &str, args: &[Value]) -> Lookup {
    let families = [cases::call, prose::call, changes::call, extensions::sprig];
    slim_sprig(name, args)
        .or_else(|| families.into_iter().find_map(|family| family(&without_must(name), args)))
}

fn slim_sprig(name: &str, args: &[Value]) -> Lookup {
    let name = &without_must(name);
    [strings::call, collections::call, numbers::call, encodings::call, patterns::call]
        .into_iter()
        .find_map(|family| family(name, args))
        .or_else(|| addresses::call(name, args))
}

/// `mustFirst` differs from `first` only in how it fails.
fn without_must(name: &str) -> String {
    match name.strip_prefix("must").and_then(|rest| rest.split_at_checked(1)) {
        Some((initial, rest)) => initial.to_lowercase() + rest,
        None => name.into(),
    }
}
