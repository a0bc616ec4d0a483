//! The templates of Argo CD's ApplicationSets, in which each string is rendered by itself.

use gotmpl::MissingKey;
use groundup_manifest::{Node, Value};

use crate::source::Source;
use crate::{Failure, engine};

const MAX_DNS_NAME: usize = 253;

/// How an ApplicationSet's strings are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SetSyntax {
    /// `{{key}}` is replaced if there is such a key, and is otherwise left.
    Plain,
    /// Go's templates.
    Go {
        /// A missing key is an error.
        strict: bool,
    },
}

/// `template`, with `parameters` filled into each key and string.
pub fn render_strings(
    template: &Node,
    parameters: &Node,
    syntax: SetSyntax,
) -> Result<Node, Failure> {
    let (render, origin) = (|it: &Node| render_strings(it, parameters, syntax), &template.origin);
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
            SetSyntax::Go { strict } => {
                let missing_key = if strict { MissingKey::Error } else { MissingKey::Invalid };
                let dialect = engine::Dialect::ApplicationSet { missing_key };
                let source = Source::of_string(template);
                Node::string(engine::render(&source, &dialect, parameters, &|_| None)?.text, origin)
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
        match parameters[tag.trim()].as_str() {
            Some(value) => output.push_str(value),
            None => output.extend(["{{", tag, "}}"]),
        }
        text = after;
    }
    output + text
}
