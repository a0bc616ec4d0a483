//! Sprig's string functions.

use gotmpl::{Template, Value};

use super::signature::{Parameter, wrong_count};
use super::{Lookup, apply};
use crate::budget::{STEP, room_for};
use crate::fault::{Fault, Result};
use crate::value::{list, map};

pub(super) fn call<'a>(name: &str, args: &'a [Value]) -> Lookup {
    Some(match name {
        "upper" => apply(args, str::to_uppercase),
        "lower" => apply(args, str::to_lowercase),
        "title" => apply(args, title),
        "trim" => apply(args, str::trim),
        "trimAll" | "trimall" => {
            apply(args, |set: &str, text: &'a str| text.trim_matches(|c| set.contains(c)))
        }
        "trimPrefix" => apply(args, |end: &str, s: &'a str| s.strip_prefix(end).unwrap_or(s)),
        "trimSuffix" => apply(args, |end: &str, s: &'a str| s.strip_suffix(end).unwrap_or(s)),
        "contains" => apply(args, |part: &str, text: &str| text.contains(part)),
        "hasPrefix" => apply(args, |part: &str, text: &str| text.starts_with(part)),
        "hasSuffix" => apply(args, |part: &str, text: &str| text.ends_with(part)),
        "trunc" => apply(args, truncate),
        "substr" => apply(args, substring),
        "repeat" => apply(args, repeat),
        "replace" => apply(args, replace),
        "indent" => apply(args, indent),
        "nindent" => apply(args, |width, text: &str| Ok(format!("\n{}", indent(width, text)?))),
        "quote" => words(args, |word| printf(&["%q".into(), word.into()])),
        "squote" => words(args, |word| Ok(format!("'{word}'"))),
        "cat" => words(args, Ok),
        "printf" => printf(args).map(Value::from),
        "toString" => apply(args, Value::to_string),
        "toStrings" => apply(args, |items: &Value| list(strings(items))),
        "sortAlpha" => apply(args, |items: &Value| {
            let mut items = strings(items);
            items.sort();
            list(items)
        }),
        "join" => apply(args, join),
        "splitList" => apply(args, |separator: &str, text: &str| split(separator, text).map(list)),
        "split" => apply(args, |separator: &str, text: &str| split_n(separator, -1, text)),
        "splitn" => apply(args, split_n),
        "plural" => apply(
            args,
            |one: &'a str, many: &'a str, count: i64| if count == 1 { one } else { many },
        ),
        "hello" => apply(args, || "Hello!"),
        "fail" => Err(Fault::invalid("the template stops with an error")),
        _ => return None,
    })
}

fn title(text: &str) -> String {
    let words = text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_');
    let capitalise = |word: &str| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    words.map(capitalise).collect()
}

fn truncate(length: i64, text: &str) -> Result<&str> {
    let size = text.len() as i64;
    if length < 0 {
        substring((size + length).max(0), size, text)
    } else {
        substring(0, length, text)
    }
}

/// By bytes, as in Go.
fn substring(start: i64, end: i64, text: &str) -> Result<&str> {
    let start = usize::try_from(start).unwrap_or(0);
    let end = usize::try_from(end).map_or(text.len(), |end| end.min(text.len()));
    if start > end {
        return Err(Fault::invalid("bounds out of range"));
    }
    text.get(start..end).ok_or_else(|| Fault::unsupported("a character is cut in two"))
}

fn repeat(count: i64, text: &str) -> Result<String> {
    let count = usize::try_from(count).map_err(|_| Fault::invalid("the count is negative"))?;
    room_for(count, text.len())?;
    Ok(text.repeat(count))
}

fn replace(old: &str, new: &str, text: &str) -> Result<String> {
    room_for(text.matches(old).count(), new.len())?;
    Ok(text.replace(old, new))
}

fn indent(width: i64, text: &str) -> Result<String> {
    let margin = repeat(width, " ")?;
    Ok(format!("{margin}{}", replace("\n", &format!("\n{margin}"), text)?))
}

/// The arguments that are not nil, each dressed, with spaces between.
fn words(args: &[Value], dress: fn(String) -> Result<String>) -> Result<Value> {
    let words: Result<Vec<_>> = strings(&list(args.to_vec())).into_iter().map(dress).collect();
    Ok(words?.join(" ").into())
}

/// The library's own `printf`, once the format is known not to multiply its arguments unduly.
fn printf(args: &[Value]) -> Result<String> {
    const WIDEST_FIELD: usize = u16::MAX as usize;
    let format = <&str>::read(args.first().ok_or_else(wrong_count)?)?;
    let longest = args[1..].iter().map(|value| value.to_string().len()).max().unwrap_or(0);
    room_for(format.matches('%').count(), longest + WIDEST_FIELD)?;
    let operands: String = (0..args.len()).map(|index| format!(" (index . {index})")).collect();
    let call = Template::new("").parse(&["{{printf", &operands, "}}"].concat())?;
    Ok(call.execute_to_string(&list(args.to_vec()))?)
}

/// A list's items as text. Anything else is a list of one, and nil is left out.
fn strings(value: &Value) -> Vec<String> {
    let items = <&[Value]>::read(value).unwrap_or(std::slice::from_ref(value));
    items.iter().filter(|item| **item != Value::Nil).map(Value::to_string).collect()
}

fn join(separator: &str, items: &Value) -> Result<String> {
    let items = strings(items);
    room_for(items.len(), separator.len())?;
    Ok(items.join(separator))
}

fn split<'a>(separator: &str, text: &'a str) -> Result<Vec<&'a str>> {
    room_for(text.matches(separator).count(), STEP)?;
    Ok(text.split(separator).filter(|part| !(separator.is_empty() && part.is_empty())).collect())
}

/// At most `most` parts, unless that is negative, under the keys `_0`, `_1` and so on.
fn split_n(separator: &str, most: i64, text: &str) -> Result<Value> {
    let mut parts: Vec<String> = split(separator, text)?.into_iter().map(String::from).collect();
    if let Some(most) = usize::try_from(most).ok().filter(|most| *most < parts.len()) {
        let last = parts.split_off(most.saturating_sub(1)).join(separator);
        parts.extend((most > 0).then_some(last));
    }
    Ok(map(parts.into_iter().enumerate().map(|(index, part)| (format!("_{index}"), part.into()))))
}
