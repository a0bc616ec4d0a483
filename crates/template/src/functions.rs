//! The functions of each dialect. A lookup gives `None` for a name that it does not have.
//!
//! Left out are those that use the clock, randomness or the environment, and those that change a
//! map in place, which the library's values cannot do.

mod collections;
mod encodings;
mod extensions;
mod numbers;
mod patterns;
mod signature;
mod strings;

use gotmpl::Value;

use crate::fault::Result;

pub(crate) use signature::apply;

type Lookup = Option<Result<Value>>;

/// The operator has slim-sprig, which lacks `semverCompare` among others.
pub(crate) fn resource_set(name: &str, args: &[Value]) -> Lookup {
    extensions::operator(name, args).or_else(|| slim_sprig(name, args))
}

pub(crate) fn helmfile(name: &str, args: &[Value]) -> Lookup {
    extensions::helmfile(name, args).or_else(|| slim_sprig(name, args))
}

pub(crate) fn application_set(name: &str, args: &[Value]) -> Lookup {
    extensions::application_set(name, args).or_else(|| slim_sprig(name, args))
}

fn slim_sprig(name: &str, args: &[Value]) -> Lookup {
    // `mustFirst` differs from `first` only in how it fails.
    let name = match name.strip_prefix("must").and_then(|rest| rest.split_at_checked(1)) {
        Some((initial, rest)) => &(initial.to_lowercase() + rest),
        None => name,
    };
    [strings::call, collections::call, numbers::call, encodings::call, patterns::call]
        .into_iter()
        .find_map(|family| family(name, args))
}
