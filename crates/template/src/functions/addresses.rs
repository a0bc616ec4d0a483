//! Sprig's paths and URLs.

use std::sync::LazyLock;

use gotmpl::Value;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use regex::Regex;

use super::signature::{Dict, Parameter};
use super::{Lookup, apply};
use crate::fault::{Fault, Result};
use crate::value::map;

/// What Go escapes in the path of a URL.
const ESCAPED: &AsciiSet = &{
    let (mut escaped, mut kept) = (NON_ALPHANUMERIC.remove(b'/'), b"-_.~$&+,:;=@".as_slice());
    while let [first, rest @ ..] = kept {
        (escaped, kept) = (escaped.remove(*first), rest);
    }
    escaped
};

pub(super) fn call<'a>(name: &str, args: &'a [Value]) -> Lookup {
    Some(match name {
        "base" | "osBase" => apply(args, base),
        "dir" | "osDir" => apply(args, |path: &str| clean(path.trim_end_matches(|c| c != '/'))),
        "clean" | "osClean" => apply(args, clean),
        "ext" | "osExt" => apply(args, |path: &'a str| {
            path.rfind('.').map(|dot| &path[dot..]).filter(|end| !end.contains('/')).unwrap_or("")
        }),
        "isAbs" | "osIsAbs" => apply(args, |path: &str| path.starts_with('/')),
        "urlParse" => apply(args, parse_url),
        "urlJoin" => apply(args, join_url),
        _ => return None,
    })
}

fn base(path: &str) -> &str {
    match path.rsplit('/').find(|part| !part.is_empty()) {
        Some(name) => name,
        None if path.is_empty() => ".",
        None => "/",
    }
}

fn clean(path: &str) -> String {
    let (is_absolute, mut parts) = (path.starts_with('/'), Vec::new());
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." if is_absolute || parts.last().is_some_and(|last| *last != "..") => {
                parts.pop();
            }
            _ => parts.push(part),
        }
    }
    match parts.join("/") {
        path if is_absolute => format!("/{path}"),
        path if path.is_empty() => ".".into(),
        path => path,
    }
}

fn parse_url(url: &str) -> Result<Value> {
    static URL: LazyLock<Regex> = LazyLock::new(|| {
        let authority = r"//(?:(?<userinfo>[^/?#]*)@)?(?<host>(?<hostname>[^/?#]*?)(?::\d*)?)";
        let path = format!(r"(?:{authority}(?<path>/[^?#]*)?|(?<rest>[^?#]*))");
        let end = r"(?:\?(?<query>[^#]*))?(?:#(?<fragment>.*))?$";
        Regex::new(&format!(r"^(?:(?<scheme>[A-Za-z][A-Za-z0-9+.-]*):)?{path}{end}"))
            .expect("a valid pattern")
    });
    let found = URL.captures(url).ok_or_else(|| Fault::invalid("it is no URL"))?;
    let part = |name: &str| found.name(name).map_or("", |part| part.as_str());
    let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let (opaque, path) = match part("rest") {
        "" => ("", part("path")),
        rest if !part("scheme").is_empty() && !rest.starts_with('/') => (rest, ""),
        rest if rest.split('/').next().is_some_and(|first| first.contains(':')) => {
            return Err(Fault::invalid("it is no URL"));
        }
        rest => ("", rest),
    };
    let as_written = ["host", "query", "userinfo"].map(|name| (name, part(name).into()));
    Ok(map(as_written.into_iter().chain([
        ("scheme", part("scheme").to_lowercase().into()),
        ("hostname", part("hostname").trim_matches(['[', ']']).into()),
        ("opaque", opaque.into()),
        ("path", decoded(path).into()),
        ("fragment", decoded(part("fragment")).into()),
    ])))
}

fn join_url(parts: &Dict) -> Result<String> {
    let part = |name: &str| parts.get(name).map_or(Ok(""), <&str>::read);
    let dressed = |before: &str, text: &str, after: &str| match text {
        "" => String::new(),
        _ => [before, text, after].concat(),
    };
    let escaped = |name: &str| part(name).map(|it| utf8_percent_encode(it, ESCAPED).to_string());
    let (scheme, path) = (dressed("", part("scheme")?, ":"), escaped("path")?);
    let authority = dressed("", part("userinfo")?, "@") + part("host")?;
    let middle = match part("opaque")? {
        "" if authority.is_empty() && (scheme.is_empty() || path.is_empty()) => path,
        "" if authority.is_empty() || path.starts_with('/') => format!("//{authority}{path}"),
        "" => format!("//{authority}{}", dressed("/", &path, "")),
        opaque => opaque.into(),
    };
    let end = dressed("?", part("query")?, "") + &dressed("#", &escaped("fragment")?, "");
    Ok([scheme, middle, end].concat())
}
