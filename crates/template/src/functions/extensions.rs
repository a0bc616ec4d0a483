//! What flux-operator, helmfile and ApplicationSets have beyond slim-sprig.

use gotmpl::Value;
use groundup_manifest::{Dialect, Node, Origin, parse};

use super::signature::{Parameter, wrong_count};
use super::{Lookup, apply};
use crate::fault::{Fault, Result};
use crate::value::{from_node, map, to_json};
use crate::{VersionRange, parse_version, yaml};

/// The longest label value.
const MAX_SLUG: usize = 63;
const USUAL_SET_SLUG: i64 = 50;

pub(super) fn operator(name: &str, args: &[Value]) -> Lookup {
    Some(match name {
        "slugify" => apply(args, |text: &str| slugify(text, MAX_SLUG, true)),
        "toYaml" | "mustToYaml" => apply(args, to_yaml),
        _ => return None,
    })
}

pub(super) fn helmfile(name: &str, args: &[Value]) -> Lookup {
    Some(match name {
        "toYaml" => apply(args, to_yaml),
        "fromYaml" => apply(args, |text: &str| from_yaml(text, map::<&str>([]))),
        "fromYamlArray" => apply(args, |text: &str| from_yaml(text, Vec::new().into())),
        "required" => apply(args, |_message: &str, value: &Value| match value {
            Value::Nil => Err(Fault::invalid("the value is absent")),
            Value::String(text) if text.is_empty() => Err(Fault::invalid("the value is empty")),
            _ => Ok(value.clone()),
        }),
        "get" => get(args),
        "getOrNil" => apply(args, |path: &str, dict: &Value| lookup(path, dict).cloned()),
        _ => return None,
    })
}

/// What slim-sprig has dropped of Sprig.
pub(super) fn sprig(name: &str, args: &[Value]) -> Lookup {
    Some(match name {
        "semver" => apply(args, semver),
        "semverCompare" => apply(args, |range: &str, version: &str| {
            let range = VersionRange::parse(range).ok_or_else(|| Fault::invalid("bad range"))?;
            let version = parse_version(version).ok_or_else(|| Fault::invalid("bad version"))?;
            Ok(range.contains(&version))
        }),
        _ => return None,
    })
}

pub(super) fn application_set(name: &str, args: &[Value]) -> Lookup {
    match name {
        "normalize" => Some(apply(args, crate::dns_name)),
        "toYaml" => Some(apply(args, |value: &Value| to_yaml(value).trim_end().to_owned())),
        "slugify" => Some(slugify_name(args)),
        "fromYaml" | "fromYamlArray" => helmfile(name, args),
        _ => None,
    }
}

/// Its methods that take no argument, as fields.
fn semver(text: &str) -> Result<Value> {
    let version = parse_version(text).ok_or_else(|| Fault::invalid("bad version"))?;
    let numbers = [("Major", version.major), ("Minor", version.minor), ("Patch", version.patch)];
    let texts = [
        ("Prerelease", version.pre.as_str()),
        ("Metadata", version.build.as_str()),
        ("Original", text),
        ("String", &version.to_string()),
    ];
    let numbers = numbers.map(|(key, number)| (key, Value::Int(number as i64)));
    Ok(map(numbers.into_iter().chain(texts.map(|(key, text)| (key, text.into())))))
}

/// `slugify [LENGTH [KEEP_WORDS]] NAME`. A length of 0 is no limit.
fn slugify_name(args: &[Value]) -> Result<Value> {
    let [options @ .., name] = args else { return Ok("".into()) };
    let length = options.first().map_or(Ok(USUAL_SET_SLUG), i64::read)?;
    let keeps_words = options.get(1).map_or(Ok(true), bool::read)?;
    let length = usize::try_from(length).ok().filter(|length| *length > 0).unwrap_or(usize::MAX);
    Ok(slugify(&crate::dns_name(<&str>::read(name)?), length, keeps_words).into())
}

fn slugify(text: &str, length: usize, keeps_words: bool) -> String {
    let spelled = text.replace(['"', '\'', '’'], "").replace('&', "and").replace('@', "at");
    let ascii = deunicode::deunicode_with_tofu(&spelled.replace(|c| c > '\u{FFFF}', ""), "");
    let words = ascii.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let slug = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").to_lowercase();
    let slug = slug.trim_matches(['-', '_']);
    let cut = |head: &str| head.rfind('-').filter(|_| keeps_words).unwrap_or(length);
    let end = slug.get(..=length).map_or(slug.len(), cut);
    slug[..end].to_owned()
}

/// Unlike Helm's, it keeps the final newline.
fn to_yaml(value: &Value) -> String {
    yaml::emit(&Node::from_json(&to_json(value), &Origin::default())).text
}

/// The first document, of any type, or `empty` if there is none.
fn from_yaml(text: &str, empty: Value) -> Result<Value> {
    let documents = parse(text, &Origin::default(), Dialect::Kubectl)
        .map_err(|error| Fault::Invalid(error.message))?;
    documents.first().map_or(Ok(empty), from_node)
}

/// helmfile replaces Sprig's `get` with one that takes a dotted path, and perhaps a default.
fn get(args: &[Value]) -> Result<Value> {
    let [path, default @ .., dict] = args else { return Err(wrong_count()) };
    let found = lookup(<&str>::read(path)?, dict).or(default.first());
    found.cloned().ok_or_else(|| Fault::invalid("no value at that path"))
}

fn lookup<'a>(path: &str, dict: &'a Value) -> Option<&'a Value> {
    path.split('.').filter(|key| !key.is_empty()).try_fold(dict, Value::field)
}
