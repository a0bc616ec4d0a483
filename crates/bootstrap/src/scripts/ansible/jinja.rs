//! Jinja, with those of Ansible's filters that give paths and lists. An expression that needs an
//! unknown value gives nothing.

use std::sync::LazyLock;

use groundup_manifest::{Node, path};
use minijinja::value::{Kwargs, Serde};
use minijinja::{AutoEscape, Environment, UndefinedBehavior, Value};

const FUEL: u64 = 20_000;
/// The library takes stack for each link of a chain of operators, and for each `elif`.
const MAX_BYTES: usize = 32 << 10;
/// Starts what `lookup` gives: the name of what it reads, for whoever uses it to read.
const LOOKUP: &str = "${lookup ";

pub(super) enum Lookup {
    /// A file, a folder or a URL.
    File,
    Template,
    Command,
}

static ENVIRONMENT: LazyLock<Environment> = LazyLock::new(|| {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    environment.set_fuel(Some(FUEL));
    for name in ["lookup", "query"] {
        environment.add_function(name, lookup);
    }
    for name in ["from_yaml", "from_yaml_all", "list", "realpath", "expanduser", "mandatory"] {
        environment.add_filter(name, |value: Value| value);
    }
    environment.add_filter("quote", |text: String| format!("'{text}'"));
    environment.add_filter("dirname", |name: String| path::parent(&name).to_owned());
    environment.add_filter("basename", |name: String| path::file_name(&name).to_owned());
    environment.add_filter("path_join", |parts: Vec<String>| parts.join("/"));
    environment
});

fn lookup(plugin: String, name: Option<String>, named: Kwargs) -> Value {
    let name = name.or_else(|| named.get::<String>("dir").ok());
    let sort = match plugin.rsplit('.').next() {
        Some("file" | "url" | "kustomize" | "sops" | "unvault") => "file",
        Some(sort @ ("template" | "pipe")) => sort,
        _ => return Value::UNDEFINED,
    };
    name.map_or(Value::UNDEFINED, |name| format!("{LOOKUP}{sort} {name}}}").into())
}

/// What `text` looks up, if it is the result of a `lookup`.
pub(super) fn lookup_in(text: &str) -> Option<(Lookup, &str)> {
    let (sort, name) = text.trim().strip_prefix(LOOKUP)?.strip_suffix('}')?.split_once(' ')?;
    match sort {
        "template" => Some((Lookup::Template, name)),
        "pipe" => Some((Lookup::Command, name)),
        _ => Some((Lookup::File, name)),
    }
}

pub(super) fn expression_names(expression: &str) -> Vec<String> {
    template_names(&format!("{{{{ {expression} }}}}"))
}

/// The variables that `template` uses, sorted.
pub(super) fn template_names(template: &str) -> Vec<String> {
    let compiled = tame(template).and_then(|it| ENVIRONMENT.template_from_str(it).ok());
    let mut names =
        Vec::from_iter(compiled.map(|it| it.undeclared_variables(false)).unwrap_or_default());
    names.sort();
    names
}

pub(super) fn evaluate(expression: &str, inputs: &Node) -> Option<serde_json::Value> {
    let compiled = ENVIRONMENT.compile_expression_owned(tame(expression)?.to_owned()).ok()?;
    let value = compiled.eval(Serde(inputs.to_json())).ok().filter(|it| !it.is_undefined())?;
    serde_json::to_value(value).ok()
}

pub(super) fn render(template: &str, inputs: &Node) -> Option<String> {
    ENVIRONMENT.render_str(tame(template)?, Serde(inputs.to_json())).ok().map(|text| text + "\n")
}

/// Fuel does not bound a text or a list that is multiplied, or that doubles in a loop.
fn tame(source: &str) -> Option<&str> {
    let mut tags = source.split("{%").skip(1).map(|tag| tag.trim_start_matches(['-', '+', ' ']));
    let assigns = tags.any(|tag| ["set", "with", "macro"].iter().any(|word| tag.starts_with(word)));
    let multiplies =
        minijinja::machinery::tokenize(source, !source.contains("{{"), Default::default())
            .map_while(Result::ok)
            .any(|(token, _)| matches!(token, minijinja::machinery::Token::Mul));
    (source.len() <= MAX_BYTES && !assigns && !multiplies).then_some(source)
}
