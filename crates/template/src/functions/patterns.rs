//! Sprig's regular expressions. Rust's syntax and Go's are both that of RE2, near enough.

use gotmpl::Value;
use regex::{NoExpand, Regex, RegexBuilder};

use super::{Lookup, apply};
use crate::budget::{STEP, room_for};
use crate::fault::{Fault, Result};
use crate::value::list;

const MAX_COMPILED_BYTES: usize = 1 << 20;

pub(super) fn call<'a>(name: &str, args: &'a [Value]) -> Lookup {
    Some(match name {
        "regexMatch" => {
            apply(args, |pattern: &str, text: &str| Ok(compile(pattern)?.is_match(text)))
        }
        "regexFind" => apply(args, |pattern: &str, text: &'a str| {
            Ok(compile(pattern)?.find(text).map_or("", |found| found.as_str()))
        }),
        "regexFindAll" => apply(args, |pattern: &str, text: &str, most: i64| {
            let regex = for_each_match(pattern, text, STEP)?;
            Ok(list(regex.find_iter(text).take(limit(most)).map(|found| found.as_str())))
        }),
        "regexSplit" => apply(args, |pattern: &str, text: &str, most: i64| {
            Ok(list(for_each_match(pattern, text, STEP)?.splitn(text, limit(most))))
        }),
        "regexReplaceAll" => apply(args, |pattern: &str, text: &str, new: &str| {
            room_for(new.matches('$').count(), text.len())?;
            Ok(for_each_match(pattern, text, new.len())?.replace_all(text, new).into_owned())
        }),
        "regexReplaceAllLiteral" => apply(args, |pattern: &str, text: &str, new: &str| {
            let regex = for_each_match(pattern, text, new.len())?;
            Ok(regex.replace_all(text, NoExpand(new)).into_owned())
        }),
        "regexQuoteMeta" => apply(args, |text: &str| {
            let escape = |letter| r"\.+*?()|[]{}^$".contains(letter).then_some('\\');
            text.chars().flat_map(|it| escape(it).into_iter().chain([it])).collect::<String>()
        }),
        _ => return None,
    })
}

fn compile(pattern: &str) -> Result<Regex> {
    let regex = RegexBuilder::new(pattern).size_limit(MAX_COMPILED_BYTES).build();
    regex.map_err(|_| Fault::unsupported("cannot compile the regular expression"))
}

/// Compiles a pattern whose every match in `text` will add `bytes` to a result.
fn for_each_match(pattern: &str, text: &str, bytes: usize) -> Result<Regex> {
    let regex = compile(pattern)?;
    room_for(regex.find_iter(text).count(), bytes)?;
    Ok(regex)
}

/// A negative limit is none.
fn limit(most: i64) -> usize {
    usize::try_from(most).unwrap_or(usize::MAX)
}
