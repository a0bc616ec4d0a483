//! References, attributes, indices and splats.

use groundup_manifest::{Node, Origin};
use hcl_edit::Decorated;
use hcl_edit::expr::{Expression, TraversalOperator};

use super::value::as_index;
use super::{Referent, Scope};
use crate::infrastructure::unknown;

type Operators = [Decorated<TraversalOperator>];

impl Scope<'_> {
    pub(super) fn traverse(&self, start: &Expression, rest: &Operators, origin: &Origin) -> Node {
        let Expression::Variable(root) = start else {
            return self.descend(self.value(start), rest, origin);
        };
        let attributes = rest.iter().map_while(|operator| match &**operator {
            TraversalOperator::GetAttr(name) => Some(name.as_str()),
            _ => None,
        });
        let names: Vec<&str> = [root.as_str()].into_iter().chain(attributes).collect();
        let faults = self.run.faults.get();
        let Referent { value, length, is_computed } = self.referent(&names, origin);
        self.run.faults.set(faults);
        let value = self.descend(value, &rest[length - 1..], origin);
        if is_computed && self.run.faults.replace(faults) != faults {
            return unknown::named(&names.join("_"), origin);
        }
        value
    }

    fn referent(&self, names: &[&str], origin: &Origin) -> Referent {
        let bound = self.bindings.iter().rfind(|(name, _)| name == names[0]);
        let bound = bound.map(|(name, value)| Referent {
            value: value.clone(),
            length: 1,
            is_computed: name == "self",
        });
        bound.or_else(|| self.names.resolve(names, origin)).unwrap_or_else(|| Referent {
            value: unknown::named(names[0], origin),
            length: 1,
            is_computed: false,
        })
    }

    fn descend(&self, mut value: Node, operators: &Operators, origin: &Origin) -> Node {
        for (position, operator) in operators.iter().enumerate() {
            let key = match &**operator {
                TraversalOperator::GetAttr(name) => Node::string(name.as_str(), origin),
                TraversalOperator::Index(index) => self.value(index),
                TraversalOperator::LegacyIndex(index) => {
                    Node::string(index.value().to_string(), origin)
                }
                TraversalOperator::AttrSplat(_) | TraversalOperator::FullSplat(_) => {
                    let rest = &operators[position + 1..];
                    // The older `.*` takes in only the attributes that follow it.
                    let is_full = matches!(**operator, TraversalOperator::FullSplat(_));
                    let is_taken = |it: &&Decorated<_>| {
                        is_full || !matches!(***it, TraversalOperator::Index(_))
                    };
                    let (inner, outer) = rest.split_at(rest.iter().take_while(is_taken).count());
                    let all = self.run.nested(|| {
                        Some(self.descend(self.splat(&value, inner, origin), outer, origin))
                    });
                    return all.unwrap_or_else(|| unknown::named("items", origin));
                }
            };
            value = member(&value, &key).unwrap_or_else(|| self.fault(key.text(), origin));
        }
        value
    }

    fn splat(&self, value: &Node, operators: &Operators, origin: &Origin) -> Node {
        let each = |item: &Node| self.descend(item.clone(), operators, origin);
        match value.as_sequence() {
            _ if unknown::is(value) || self.run.spend(value.items().len()).is_none() => each(value),
            Some(items) => Node::sequence(items.iter().map(each), origin),
            None => Node::sequence((!value.is_null()).then(|| each(value)), origin),
        }
    }
}

/// The item or attribute `key` of `value`, unless there is surely none.
pub(super) fn member(value: &Node, key: &Node) -> Option<Node> {
    let entry = value.as_mapping().and_then(|map| map.get(key.text()));
    if let Some(found) = entry.or_else(|| value.items().get(as_index(key)?)) {
        return Some(found.clone());
    }
    let key_name = unknown::name(key).unwrap_or(key.text());
    if let Some(name) = unknown::name(value) {
        return Some(unknown::named(&format!("{name}_{key_name}"), &value.origin));
    }
    let may_exist = unknown::is_in(key.text())
        || unknown::is_open(value)
        || value.items().iter().any(unknown::is);
    may_exist.then(|| unknown::named(key_name, &key.origin))
}
