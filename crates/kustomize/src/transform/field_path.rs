//! The dotted paths of replacements, such as `spec.containers.[name=app].env.0.value`.

use groundup_manifest::{Dialect, Error, Node, parse_embedded, to_yaml};

use crate::finish::hash::go_json;
use crate::pattern::Pattern;
use crate::{edit, fault, field_spec};

/// How many steps a path may have. Each one that is created nests the object deeper.
pub(super) const MAX_STEPS: usize = 100;

/// How a [`Writer`] came to a field.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reached {
    Existing,
    Created,
    /// Inside the JSON or YAML text of a string.
    Embedded,
}

/// Writes to every field that a path matches.
pub(super) struct Writer<'a> {
    /// The path as written.
    pub(super) path: &'a Node,
    pub(super) create: bool,
    pub(super) write: &'a dyn Fn(&mut Node, Reached) -> Result<(), Error>,
}

/// Splits at dots, except those in brackets or after a backslash.
pub(crate) fn split_field_path(path: &str) -> Vec<String> {
    let mut steps = Vec::new();
    let mut parts = field_spec::split(path, '.').into_iter();
    while let Some(mut step) = parts.next() {
        if step.starts_with('[') && !step.ends_with(']') {
            while let Some(part) = (!step.ends_with(']')).then(|| parts.next()).flatten() {
                step.extend([".", &part]);
            }
            if !step.contains('=') {
                step = step.trim_matches(['[', ']']).to_owned();
            }
        }
        steps.push(step);
    }
    steps
}

/// The one field that `steps` lead to. Unlike a target's, a source's `[key=value]` is no pattern.
pub(crate) fn lookup<'a>(node: &'a Node, steps: &[String]) -> Option<&'a Node> {
    let mut steps = steps.iter().map(|step| step.trim()).filter(|step| !step.is_empty());
    steps.try_fold(node, |node, step| match (step.parse::<usize>(), filter(step)) {
        (Ok(index), _) => node.items().get(index),
        (_, Some((key, value))) => node.items().iter().find(|it| tested(it, key) == Some(value)),
        _ if step == "-" => node.items().last(),
        _ => node.get(step),
    })
}

impl Writer<'_> {
    /// The number of fields written.
    pub(super) fn run(&self, object: &mut Node) -> Result<usize, Error> {
        let steps = split_field_path(self.path.text());
        if steps.len() > MAX_STEPS {
            return Err(fault(self.path, format!("the path has more than {MAX_STEPS} steps")));
        }
        self.descend(object, &steps, Reached::Existing)
    }

    fn descend(&self, node: &mut Node, steps: &[String], reached: Reached) -> Result<usize, Error> {
        let Some((step, rest)) = steps.split_first() else {
            return (self.write)(node, reached).map(|()| 1);
        };
        if step == "*" || step.parse::<usize>().is_ok() || filter(step).is_some() {
            return self.descend_list(node, step, rest, reached);
        }
        let Some(mapping) = node.as_mapping_mut() else { return Ok(0) };
        match mapping.get_mut(step) {
            Some(child) if child.as_scalar().is_some() && !rest.is_empty() => {
                self.descend_text(child, rest)
            }
            Some(child) => self.descend(child, rest, reached),
            None if self.create => {
                let child = mapping.get_or_insert_with(step, || self.holder_of(rest));
                self.descend(child, rest, Reached::Created)
            }
            None => Ok(0),
        }
    }

    fn descend_list(
        &self,
        node: &mut Node,
        step: &str,
        rest: &[String],
        reached: Reached,
    ) -> Result<usize, Error> {
        let Some(items) = node.as_sequence_mut() else { return Ok(0) };
        let all = 0..items.len();
        let (chosen, new): (Vec<usize>, _) = match (step.parse::<usize>(), filter(step)) {
            (Ok(index), _) => (
                all.filter(|&other| other == index).collect(),
                (index == items.len()).then(|| self.holder_of(rest)),
            ),
            (_, Some((key, value))) => {
                let pattern = Pattern::anywhere(value, self.path)?;
                let passes =
                    |&i: &usize| tested(&items[i], key).is_some_and(|t| pattern.matches(t));
                let value = Node::scalar(super::replacement::untyped(value), &self.path.origin);
                let item = match key {
                    "" => value,
                    key => Node::mapping([(key, value)], &self.path.origin),
                };
                (all.filter(passes).collect(), Some(item))
            }
            _ => (all.collect(), None),
        };
        if let Some(mut item) = new.filter(|_| self.create && chosen.is_empty()) {
            let written = self.descend(&mut item, rest, Reached::Created)?;
            items.push(item);
            return Ok(written);
        }
        chosen.into_iter().map(|index| self.descend(&mut items[index], rest, reached)).sum()
    }

    /// Goes on inside a string that holds JSON or YAML.
    fn descend_text(&self, string: &mut Node, steps: &[String]) -> Result<usize, Error> {
        let documents = parse_embedded(string, Dialect::Kustomize).unwrap_or_default();
        let Some(mut document) = documents.into_iter().next() else { return Ok(0) };
        // A value of the wrong type fails only in a copy, which kustomize takes for success.
        let Ok(written) = self.descend(&mut document, steps, Reached::Embedded) else {
            return Ok(1);
        };
        let old = string.text();
        let text = if old.trim_start().starts_with(['{', '[']) {
            go_json(document.to_json(), old.contains('\n') && old.contains("  "))
        } else {
            to_yaml(&document).trim().to_owned()
        };
        *string = Node::string(text, &string.origin);
        Ok(written)
    }

    /// An empty value in which the first of `steps` can be taken.
    fn holder_of(&self, steps: &[String]) -> Node {
        let origin = &self.path.origin;
        match steps.first() {
            None => Node::null(origin),
            Some(step) if step.parse::<usize>().is_ok() || filter(step).is_some() => {
                edit::empty_sequence(origin)
            }
            Some(_) => Node::empty_mapping(origin),
        }
    }
}

/// The two sides of `[key=value]`.
fn filter(step: &str) -> Option<(&str, &str)> {
    step.strip_prefix('[')?.strip_suffix(']')?.split_once('=')
}

/// What a filter on `key` looks at: that field of the item, or with no key the item itself.
fn tested<'a>(item: &'a Node, key: &str) -> Option<&'a str> {
    if key.is_empty() { item.as_str() } else { item[key].as_str() }
}
