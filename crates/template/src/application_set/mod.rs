//! The templates of Argo CD's ApplicationSets, in which each string is rendered by itself.

mod evaluation;
mod open_map;

use std::collections::BTreeSet;
use std::sync::Arc;

use groundup_manifest::{Node, Value};

pub(crate) use self::evaluation::SetEvaluation;
pub use self::open_map::{open_map, parameter};
use crate::source::Source;
use crate::{Failure, engine};

const MAX_DNS_NAME: usize = 253;

/// How an ApplicationSet's strings are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SetSyntax {
    /// `{{key}}` is replaced if there is such a key, and is otherwise left.
    Plain,
    /// Go's templates.
    Go(MissingKey),
}

/// What a field gives that its map lacks: Go's option `missingkey`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MissingKey {
    /// Nothing, which prints as `<no value>`.
    NoValue,
    /// The empty string, in a map of strings.
    Zero,
    /// An error.
    Error,
}

/// `template`, with `parameters` filled into each key and string.
///
/// An unknown value is taken to be set, and to equal only itself. Each one on which the output then
/// rests is added to `undecided`.
pub fn render_strings(
    template: &Node,
    parameters: &Node,
    syntax: SetSyntax,
    undecided: &mut BTreeSet<String>,
) -> Result<Node, Failure> {
    let mut render = |it: &Node| render_strings(it, parameters, syntax, undecided);
    let origin = &template.origin;
    Ok(match &template.value {
        Value::Sequence(items) => {
            Node::sequence(items.iter().map(render).collect::<Result<Vec<_>, _>>()?, origin)
        }
        Value::Mapping(entries) => {
            let entry = |(key, value): (&str, &Node)| {
                let key = render(&Node::string(key, &value.origin))?;
                Ok((key.text().to_owned(), render(value)?))
            };
            Node::mapping(entries.iter().map(entry).collect::<Result<Vec<_>, Failure>>()?, origin)
        }
        Value::Scalar(scalar) if !scalar.text.contains("{{") => template.clone(),
        Value::Scalar(scalar) => match syntax {
            SetSyntax::Plain => Node::string(replaced(&scalar.text, parameters), origin),
            SetSyntax::Go(missing_key) => {
                let evaluation = Arc::new(SetEvaluation::new(missing_key));
                let dialect = engine::Dialect::ApplicationSet(evaluation.clone());
                let source = Source::of_string(template);
                let output = engine::render(&source, &dialect, parameters, &|_| None);
                Node::string(evaluation.finish(output, undecided)?.text, origin)
            }
        },
    })
}

/// `name` as an ApplicationSet normalizes it. An unknown value is left as it is.
pub fn dns_name(name: &str) -> String {
    if crate::unknown::is_in(name) {
        return name.into();
    }
    let allowed = |c: char| if c.is_ascii_alphanumeric() || c == '.' { c } else { '-' };
    let name: String = name.to_lowercase().chars().map(allowed).take(MAX_DNS_NAME).collect();
    name.trim_matches(['-', '.']).into()
}

fn replaced(mut text: &str, parameters: &Node) -> String {
    let mut output = String::new();
    while let Some((before, rest)) = text.split_once("{{")
        && let Some((tag, after)) = rest.split_once("}}")
    {
        output.push_str(before);
        match parameter(parameters, tag.trim()) {
            Some(value) => output.push_str(&value),
            None => output.extend(["{{", tag, "}}"]),
        }
        text = after;
    }
    output + text
}
