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
pub(crate) struct Mask {
    /// Every spelling of the values to hide, the longest first, each with what to print instead.
    spellings: Vec<(String, String)>,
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
                "metadata" => value["annotations"].leaves().for_each(|it| mask.add(it, HIDDEN)),
                _ => value.leaves().for_each(|it| mask.add(it, HIDDEN)),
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

    /// For a rehearsal: these values, each with what to print instead.
    pub(crate) fn of_values(values: &[(String, String)]) -> Self {
        let (mut mask, origin) = (Self::default(), Origin::default());
        for (value, instead) in values {
            mask.add(&Node::string(value, &origin), instead);
            mask.numbers.extend(value.parse::<f64>().ok().filter(|_| value.len() >= MIN_INPUT));
        }
        mask.in_order()
    }

    /// `text` without what the server quotes, unless that is a value that [`Self::text`] will name.
    pub(crate) fn without_unknown_echoes(&self, text: &str) -> String {
        without_echoes(text, |echo| {
            let inner = echo.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
            self.spellings.iter().any(|(value, _)| value == inner.unwrap_or(echo))
        })
    }

    pub(super) fn fault(&self, fault: Fault) -> Fault {
        let status = fault.status.map(|it| self.text(&it));
        Fault { status, events: fault.events.iter().map(|it| self.text(it)).collect(), ..fault }
    }

    pub(crate) fn text(&self, text: &str) -> String {
        let text = if self.hides_echoes { &without_echoes(text, |_| false) } else { text };
        let (mut masked, mut rest) = (String::new(), text);
        while let Some(next) = rest.chars().next() {
            let starts_a_word = !masked.ends_with(char::is_alphanumeric);
            let after_a_number =
                || Some((HIDDEN, self.after_a_number(rest).filter(|_| starts_a_word)?));
            match self.after_a_spelling(rest, starts_a_word).or_else(after_a_number) {
                Some((instead, after)) => {
                    masked.push_str(instead);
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

    /// A short value is hidden only where it stands alone, since it is part of many words. One that
    /// has a name was put into a manifest, perhaps in the midst of a word.
    fn after_a_spelling<'t>(&self, text: &'t str, starts_a_word: bool) -> Option<(&str, &'t str)> {
        self.spellings.iter().find_map(|(value, instead)| {
            let after = text.strip_prefix(value.as_str())?;
            let is_long = value.len() > 5 || (instead != HIDDEN && value.len() >= MIN_INPUT);
            (is_long || (starts_a_word && !after.starts_with(char::is_alphanumeric)))
                .then_some((instead.as_str(), after))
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
                .for_each(|it| self.add(&it, HIDDEN));
        }
        self.in_order()
    }

    fn in_order(mut self) -> Self {
        self.spellings.retain(|(value, _)| !value.is_empty());
        self.spellings.sort_by_key(|(value, _)| std::cmp::Reverse(value.len()));
        self
    }

    fn add(&mut self, leaf: &Node, instead: &str) {
        let Some(written) = leaf.as_str() else { return };
        let decoded = STANDARD.decode(written).ok().and_then(|it| String::from_utf8(it).ok());
        let json = leaf.to_json().to_string();
        let escaped = json.strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or(&json);
        let mut spellings = vec![STANDARD.encode(written), escaped.into()];
        self.numbers.extend(leaf.to_json().as_f64());
        for value in [written.to_owned()].into_iter().chain(decoded) {
            let on_one_line = value.split_whitespace().collect::<Vec<_>>().join(" ");
            spellings.extend([value.escape_debug().to_string(), on_one_line, value]);
        }
        self.spellings.extend(spellings.into_iter().map(|it| (it, instead.into())));
    }
}

fn keys_and_leaves(node: &Node) -> Vec<Node> {
    let entries = node.entries().flat_map(|(key, value)| {
        [Node::string(key, &value.origin)].into_iter().chain(keys_and_leaves(value))
    });
    let own = node.as_scalar().map(|_| node.clone());
    entries.chain(node.items().iter().flat_map(keys_and_leaves)).chain(own).collect()
}
