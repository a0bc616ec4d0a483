//! Keeps the values of Secrets out of all that is printed.

use groundup_manifest::{Node, Object, ObjectId, Value};
use groundup_model::{Finding, Outcome};

const MASK: &str = "(hidden)";
/// Shorter values, and `true` and `false`, occur everywhere by chance. Masking them would give them
/// away.
const MIN_LENGTH: usize = 4;

/// The values that substitution took from Secrets, with the names of their variables.
#[derive(Clone, Default)]
pub(crate) struct Redactor(Vec<(String, String)>);

impl Redactor {
    pub(crate) fn add(&mut self, name: &str, value: &str) {
        let known = self.0.iter().any(|(known, _)| known == value);
        if !known && value.len() >= MIN_LENGTH && !matches!(value, "true" | "false") {
            self.0.push((value.into(), format!("${{{name}}}")));
            self.0.sort_by_key(|(value, _)| std::cmp::Reverse(value.len()));
        }
    }

    pub(crate) fn object(&self, object: &Object) -> Object {
        Object(self.node(object))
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

    fn node(&self, node: &Node) -> Node {
        match &node.value {
            Value::Sequence(items) => {
                Node::sequence(items.iter().map(|it| self.node(it)), &node.origin)
            }
            Value::Mapping(entries) => {
                // A Secret may lie within a ResourceSet or a chart's values, too.
                let is_secret = node["kind"].text() == "Secret";
                let value = |key, it| match key {
                    "data" | "stringData" if is_secret => hidden(it),
                    _ => self.node(it),
                };
                Node::mapping(
                    entries.iter().map(|(key, it)| (self.masked(key), value(key, it))),
                    &node.origin,
                )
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

fn hidden(data: &Node) -> Node {
    Node::mapping(
        data.entries().map(|(key, it)| (key, Node::string(MASK, &it.origin))),
        &data.origin,
    )
}
