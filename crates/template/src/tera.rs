//! Tera's spellings of what Jinja has too, since Nickel plans come from a project that uses Tera.

use std::sync::LazyLock;

use minijinja::value::{Kwargs, Rest, StringInput, ValueKind};
use minijinja::{Environment, Error, ErrorKind, State, Value, filters};
use regex::{Captures, Regex};

/// A raw block, or else the head of a loop over two names, up to the end of what it goes through.
const LOOP: &str = r"(?sx)
    \{%[-+]?\s*raw\s*[-+]?%\} .*? \{%[-+]?\s*endraw
    | (\{%[-+]?\s*for\s+\w+\s*,\s*\w+\s+in\s) (.+?) (\s+if\s | \s+recursive\b | [-+]?%\})";

pub(crate) fn add_filters(environment: &mut Environment) {
    // Tera names these arguments, where Jinja counts them.
    let named: [(&str, Value, &'static [&str]); 5] = [
        ("default", Value::from_function(filters::default), &["value"]),
        ("join", Value::from_function(filters::join), &["sep"]),
        ("replace", Value::from_function(replace), &["from", "old", "to", "new", "count"]),
        ("split", Value::from_function(filters::split), &["pat"]),
        ("json_encode", Value::from_function(json_encode), &["pretty"]),
    ];
    for (name, filter, keys) in named {
        let call = move |state: &mut State, Rest(mut arguments): Rest<Value>, named: Kwargs| {
            if name != "default" && arguments.iter().any(Value::is_undefined) {
                return Err(ErrorKind::UndefinedError.into());
            }
            arguments.extend(keys.iter().filter_map(|key| named.get::<Value>(key).ok()));
            let others = named.args().filter(|key| !keys.contains(key));
            let others: Vec<(&str, Value)> =
                others.filter_map(|key| Some((key, named.get(key).ok()?))).collect();
            arguments.extend((!others.is_empty()).then(|| Kwargs::from_iter(others).into()));
            filter.call(state, &arguments)
        };
        environment.add_filter(name, call);
    }
    environment.add_filter("pairs", pairs);
}

/// `template`, with `for key, value in map` going through the map's entries. Its lines stay.
pub(crate) fn with_loops_over_pairs(template: &str) -> String {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| Regex::new(LOOP).expect("a valid pattern"));
    let respell = |found: &Captures| match found.get(1) {
        Some(head) => format!("{}({})|pairs {}", head.as_str(), &found[2], &found[3]),
        None => found[0].to_owned(),
    };
    PATTERN.replace_all(template, respell).into()
}

fn pairs(value: &Value) -> Result<Value, Error> {
    if value.kind() == ValueKind::Map { filters::items(value) } else { Ok(value.clone()) }
}

fn replace(
    state: &mut State,
    value: StringInput,
    from: StringInput,
    to: StringInput,
    count: Option<usize>,
) -> Result<Value, Error> {
    match count {
        Some(count) => Ok(value.as_str().replacen(from.as_str(), to.as_str(), count).into()),
        None => filters::replace(state, value, from, to),
    }
}

fn json_encode(state: &mut State, value: Value, pretty: Option<bool>) -> Result<Value, Error> {
    state.apply_filter("tojson", &[value, pretty.unwrap_or(false).into()])
}
