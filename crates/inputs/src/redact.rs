//! Keeps the values of Secrets out of all that is printed.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use groundup_manifest::{Dialect, Node, Object, ObjectId, Value, parse_embedded, to_yaml};
use groundup_model::{Finding, Outcome};

const MASK: &str = "(hidden)";
/// Shorter values, and `true` and `false`, occur everywhere by chance. Masking them would give them
/// away.
const MIN_LENGTH: usize = 4;
/// Text within text that lies deeper is hidden whole.
const MAX_QUOTING: usize = 3;

/// The values that substitution took from Secrets, with the names of their variables.
#[derive(Clone, Default)]
pub(crate) struct Redactor(Vec<(String, String)>);

impl Redactor {
    pub(crate) fn add(&mut self, name: &str, value: &str) {
        let known = self.0.iter().any(|(known, _)| known == value);
        if !known && value.len() >= MIN_LENGTH && !matches!(value, "true" | "false") {
            // A server escapes what it quotes, and a chart may encode it.
            let quoted = serde_json::Value::from(value).to_string();
            let escaped = Some(&quoted[1..quoted.len() - 1]).filter(|it| *it != value);
            let encoded = STANDARD.encode(value);
            let spellings = [value, &encoded].into_iter().chain(escaped);
            self.0.extend(spellings.map(|it| (it.into(), format!("${{{name}}}"))));
            self.0.sort_by_key(|(value, _)| std::cmp::Reverse(value.len()));
        }
    }

    pub(crate) fn object(&self, object: &Object) -> Object {
        Object(self.node(object, 0))
    }

    pub(crate) fn outcome(&self, outcome: &mut Outcome) {
        outcome.units.iter_mut().for_each(|(unit, _)| self.id(&mut unit.id));
        outcome.findings.iter_mut().for_each(|finding| self.finding(finding));
        let redactor = self.clone();
        outcome.retained.mask_with(move |text| redactor.masked(text));
        for unseen in &mut outcome.unseen {
            self.text(&mut unseen.what);
            self.text(&mut unseen.why);
        }
    }

    pub(crate) fn text(&self, text: &mut String) {
        for (value, variable) in &self.0 {
            if text.contains(value) {
                *text = text.replace(value, variable);
            }
        }
    }

    pub(crate) fn id(&self, id: &mut ObjectId) {
        for part in [&mut id.namespace, &mut id.name] {
            *part = self.masked(part).into();
        }
    }

    fn finding(&self, finding: &mut Finding) {
        let links = finding.chain.iter_mut().chain(&mut finding.also).map(|it| &mut it.link);
        let evidence = links.flat_map(|link| [Some(&mut link.text), link.doubt.as_mut()]);
        let headline = [
            Some(&mut finding.message),
            Some(&mut finding.wanted),
            finding.symptom.as_mut(),
            finding.help.as_mut(),
        ];
        evidence.chain(headline).flatten().for_each(|text| self.text(text));
        let units =
            finding.waiters.iter_mut().chain(&mut finding.blocks).chain(&mut finding.supplier);
        units.for_each(|id| self.id(id));
    }

    fn masked(&self, text: &str) -> String {
        let mut text = text.to_owned();
        self.text(&mut text);
        text
    }

    /// `quoted` counts the strings that it lies within.
    fn node(&self, node: &Node, quoted: usize) -> Node {
        match &node.value {
            Value::Sequence(items) => {
                Node::sequence(items.iter().map(|it| self.node(it, quoted)), &node.origin)
            }
            Value::Mapping(entries) => {
                // A Secret may lie within a ResourceSet or a chart's values, too.
                let is_secret = node["kind"].text() == "Secret";
                let value = |key, it: &Node| match key {
                    "data" | "stringData" if is_secret => hidden(it),
                    "patch" if node.at("target.kind").text() == "Secret" => {
                        Node::string(MASK, &it.origin)
                    }
                    _ => self.node(it, quoted),
                };
                Node::mapping(
                    entries.iter().map(|(key, it)| (self.masked(key), value(key, it))),
                    &node.origin,
                )
            }
            Value::Scalar(scalar) if spells_a_secret(&scalar.text) => {
                let masked = |documents: Vec<Node>| {
                    let trees = documents.iter().filter(|it| it.as_scalar().is_none());
                    trees
                        .map(|it| to_yaml(&self.node(it, quoted + 1)))
                        .reduce(|a, b| a + "---\n" + &b)
                };
                let text = parse_embedded(node, Dialect::Kubectl)
                    .ok()
                    .filter(|_| quoted < MAX_QUOTING)
                    .and_then(masked);
                Node::string(text.as_deref().unwrap_or(MASK), &node.origin)
            }
            Value::Scalar(scalar) => match self.masked(&scalar.text) {
                masked if masked == scalar.text => node.clone(),
                masked => Node::string(masked, &node.origin),
            },
        }
    }
}

impl From<Redactor> for Vec<(String, String)> {
    fn from(redactor: Redactor) -> Self {
        redactor.0
    }
}

/// Whether `text`, such as a patch or a chart's values, seems to hold a Secret with its data.
fn spells_a_secret(text: &str) -> bool {
    let words = || text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
    text.contains("Secret")
        && words().zip(words().skip(1)).any(|pair| pair == ("kind", "Secret"))
        && words().any(|it| matches!(it, "data" | "stringData"))
}

fn hidden(data: &Node) -> Node {
    Node::mapping(
        data.entries().map(|(key, it)| (key, Node::string(MASK, &it.origin))),
        &data.origin,
    )
}
