//! Keeps confidential values, and those of the values file, out of what the cluster says.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use groundup_manifest::{Dialect, Node, Origin, parse};
use groundup_plan::{Fault, Manifest, Plan};

use super::echo::without_echoes;

pub(super) const HIDDEN: &str = "(hidden)";

/// Shorter inputs, such as a count, are in any message by chance.
const MIN_INPUT: usize = 4;

#[derive(Default)]
pub(super) struct Mask {
    /// Every spelling of the values to hide, the longest first.
    spellings: Vec<String>,
    /// Those that are numbers, which the server spells in its own way.
    numbers: Vec<f64>,
    /// Whatever the server quotes is hidden, since a template may have made it of an input.
    hides_echoes: bool,
}

impl Mask {
    /// For the answers to a write. The name of the object is no secret.
    pub(super) fn of(manifest: &Manifest, inputs: &[String]) -> Self {
        let hides_echoes = manifest.confidential || !inputs.is_empty();
        let mut mask = Self { hides_echoes, ..Self::default() };
        let fields = manifest.object.entries().filter(|_| manifest.confidential);
        for (key, value) in fields {
            match key {
                "apiVersion" | "kind" | "type" => {}
                "metadata" => value["annotations"].leaves().for_each(|it| mask.add(it)),
                _ => value.leaves().for_each(|it| mask.add(it)),
            }
        }
        mask.with_inputs(inputs, &manifest.target.to_string())
    }

    /// For statuses and events. The names of the plan's objects, and of those they need, are no secret.
    pub(super) fn of_inputs(plan: &Plan) -> Self {
        let targets = plan.tasks.iter().filter_map(|it| it.action.target());
        let names = targets.filter(|_| !plan.inputs.is_empty()).map(|target| {
            let needs = plan.needs.get(&target.id).into_iter().flatten();
            needs.fold(format!("{target} "), |names, need| format!("{names}{} ", need.fact))
        });
        Self::default().with_inputs(&plan.inputs, &names.collect::<String>())
    }

    pub(super) fn fault(&self, fault: Fault) -> Fault {
        let status = fault.status.map(|it| self.text(&it));
        Fault { status, events: fault.events.iter().map(|it| self.text(it)).collect(), ..fault }
    }

    pub(super) fn text(&self, text: &str) -> String {
        let text = if self.hides_echoes { &without_echoes(text) } else { text };
        let (mut masked, mut rest) = (String::new(), text);
        while let Some(next) = rest.chars().next() {
            let starts_a_word = !masked.ends_with(char::is_alphanumeric);
            let after_a_number = || self.after_a_number(rest).filter(|_| starts_a_word);
            match self.after_a_spelling(rest, starts_a_word).or_else(after_a_number) {
                Some(after) => {
                    masked.push_str(HIDDEN);
                    rest = after;
                }
                None => {
                    masked.push(next);
                    rest = &rest[next.len_utf8()..];
                }
            }
        }
        masked
    }

    /// A short value is hidden only where it stands alone, since it is part of many words.
    fn after_a_spelling<'t>(&self, text: &'t str, starts_a_word: bool) -> Option<&'t str> {
        self.spellings.iter().find_map(|value| {
            let after = text.strip_prefix(value.as_str())?;
            (value.len() > 5 || (starts_a_word && !after.starts_with(char::is_alphanumeric)))
                .then_some(after)
        })
    }

    fn after_a_number<'t>(&self, text: &'t str) -> Option<&'t str> {
        let word = text.split(|c: char| !c.is_ascii_alphanumeric() && !".+-".contains(c)).next()?;
        let word = word.trim_end_matches('.');
        self.numbers.contains(&word.parse().ok()?).then(|| &text[word.len()..])
    }

    fn with_inputs(mut self, inputs: &[String], names: &str) -> Self {
        let origin = Origin::default();
        for input in inputs {
            // A template inserts it as text, and YAML may then read a number, a list or a map.
            let read = parse(input, &origin, Dialect::Kubectl).unwrap_or_default();
            let parts = read.iter().flat_map(keys_and_leaves).chain([Node::string(input, &origin)]);
            parts
                .filter(|it| it.text().len() >= MIN_INPUT && !names.contains(it.text()))
                .for_each(|it| self.add(&it));
        }
        self.spellings.retain(|value| !value.is_empty());
        self.spellings.sort_by_key(|value| std::cmp::Reverse(value.len()));
        self
    }

    fn add(&mut self, leaf: &Node) {
        let Some(written) = leaf.as_str() else { return };
        let decoded = STANDARD.decode(written).ok().and_then(|it| String::from_utf8(it).ok());
        self.spellings.extend([STANDARD.encode(written), leaf.to_json().to_string()]);
        self.numbers.extend(leaf.to_json().as_f64());
        for value in [written.to_owned()].into_iter().chain(decoded) {
            let on_one_line = value.split_whitespace().collect::<Vec<_>>().join(" ");
            self.spellings.extend([value.escape_debug().to_string(), on_one_line]);
        }
    }
}

fn keys_and_leaves(node: &Node) -> Vec<Node> {
    let entries = node.entries().flat_map(|(key, value)| {
        [Node::string(key, &value.origin)].into_iter().chain(keys_and_leaves(value))
    });
    let own = node.as_scalar().map(|_| node.clone());
    entries.chain(node.items().iter().flat_map(keys_and_leaves)).chain(own).collect()
}
