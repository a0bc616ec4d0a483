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

pub(super) fn operator(name: &str, args: &[Value]) -> Lookup {
    Some(match name {
        "slugify" => apply(args, slugify),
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
        "fromYaml" | "fromYamlArray" | "semverCompare" => helmfile(name, args),
        _ => None,
    }
}

fn slugify(text: &str) -> String {
    let spelled = text.replace(['"', '\'', '’'], "").replace('&', "and").replace('@', "at");
    let ascii = deunicode::deunicode_with_tofu(&spelled.replace(|c| c > '\u{FFFF}', ""), "");
    let words = ascii.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let slug = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").to_lowercase();
    let slug = slug.trim_matches(['-', '_']);
    // Cut between words where that is possible.
    let end = slug.get(..=MAX_SLUG).map_or(slug.len(), |head| head.rfind('-').unwrap_or(MAX_SLUG));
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
