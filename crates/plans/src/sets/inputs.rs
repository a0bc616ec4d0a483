//! What a set's templates can refer to: its values, what it has captured, and the item of an `each`.

use std::collections::BTreeSet;

use groundup_manifest::{Error, Node, Origin};
use groundup_model::{Absent, Need, NeedKind, Relation, Term, Unmet};
use groundup_plan::Capture;
use groundup_repo::config::did_you_mean;
use groundup_template::{Rendered, render_fields};

use super::format::{Index, Set};
use crate::sequence::{Values, captured, fallback, invalid, kcp};

pub(super) const BASE_CLUSTER: &str = "BaseCluster";

pub(super) struct Inputs<'a> {
    set: &'a Set,
    given: &'a Node,
    /// The inputs that the phases so far capture.
    pub captured: BTreeSet<&'a str>,
    /// Those of them that have no value if a wait of best effort is given up.
    pub unsure: BTreeSet<&'a str>,
    /// `BaseCluster` is to be learned on the cluster.
    pub is_rebased: bool,
}

/// A template with its inputs filled in, as far as they are known.
pub(super) struct Filled {
    rendered: Rendered,
    /// The unknown inputs, in the order of their placeholders.
    symbols: Vec<String>,
    /// What is wrong with it, and the captures that it waits for.
    pub needs: Vec<Need>,
    pub absent: BTreeSet<String>,
    pub uses_the_base: bool,
}

/// The entries of the values that are for no set, or are no map.
pub(super) fn strays(index: &Index, values: &Values) -> Vec<Error> {
    let names = || index.sets.iter().map(|set| set.name.as_str());
    let stray = |(name, inputs): (&str, &Node)| {
        let hint = did_you_mean(name, names()).map(|hint| format!("; {hint}")).unwrap_or_default();
        let message = match names().any(|known| known == name) {
            false => format!("the plan has no set `{name}`{hint}"),
            true if inputs.is_null() || inputs.as_mapping().is_some() => return None,
            true => format!("the values of set `{name}` must be a map"),
        };
        Some(Error::new(&inputs.origin, message))
    };
    values
        .tree
        .entries()
        .filter(|(name, _)| *name != "sops" && !index.sets.is_empty())
        .filter_map(stray)
        .collect()
}

impl<'a> Inputs<'a> {
    pub(super) fn new(set: &'a Set, values: &'a Values, is_rebased: bool) -> Self {
        let (captured, unsure) = Default::default();
        Self { set, given: &values.tree[&set.name], captured, unsure, is_rebased }
    }

    /// Notes that a wait captures the input `name`.
    pub(super) fn capture(&mut self, name: &'a str, is_best_effort: bool) {
        let is_new = self.captured.insert(name);
        if !is_best_effort {
            self.unsure.remove(name);
        } else if is_new && self.given[name].as_str().is_none() {
            self.unsure.insert(name);
        }
    }

    /// What the input `name` is called in the whole plan.
    pub(super) fn key(&self, name: &str) -> String {
        format!("{}.{name}", self.set.name)
    }

    pub(super) fn given(&self, name: &str) -> &'a Node {
        &self.given[name]
    }

    /// `item` is the name and the value of the current item of an `each`.
    pub(super) fn fill(&self, template: &str, at: &Origin, item: Option<(&str, &Node)>) -> Filled {
        let (mut symbols, mut needs, mut absent, mut uses_the_base) =
            (Vec::new(), Vec::new(), BTreeSet::new(), false);
        let mut lookup = |keys: &[&str], at: &Origin| {
            let (first, name) = (keys[0], keys.join("."));
            let own = item.filter(|(name, _)| *name == first).map(|(_, value)| value);
            let value =
                keys[1..].iter().fold(own.unwrap_or(&self.given[first]), |node, key| &node[key]);
            let mut waits = self.set.phases.iter().flat_map(|phase| phase.waits());
            let fault = |cause: &str| {
                invalid(&Error::new(
                    at,
                    format!("the input `{name}` of set {} {cause}", self.set.name),
                ))
            };
            match value.as_str() {
                _ if own.is_none() && self.unsure.contains(name.as_str()) => {
                    let statement =
                        Relation::UsedWithoutFallback.about(Term::Name(name.as_str().into()));
                    let need = Need::declared(fallback(&self.key(&name)), statement, at);
                    needs.push(need.if_unmet(Unmet::Waits).if_absent(Absent::Prerequisite));
                }
                _ if own.is_none() && self.captured.contains(name.as_str()) => {}
                Some(text) => return text.into(),
                None if !value.is_null() => {
                    needs.push(fault("is a map or a list, and cannot be inserted"))
                }
                None if name == BASE_CLUSTER && !self.is_rebased => return kcp::ROOT.into(),
                None if name == BASE_CLUSTER => uses_the_base = true,
                None if waits
                    .any(|wait| wait.capture.as_ref().is_some_and(|(into, _)| *into == name)) =>
                {
                    let statement =
                        Relation::UsedBeforeCapture.about(Term::Name(name.as_str().into()));
                    let need =
                        Need::inferred(NeedKind::Other, captured(&self.key(&name)), statement, at);
                    needs.push(need.if_unmet(Unmet::Waits).if_absent(Absent::Invalid));
                }
                None => {
                    needs.push(fault("is absent"));
                    absent.insert(name.clone());
                }
            }
            symbols.push(Capture::symbol(&self.key(&name)));
            placeholder(symbols.len() - 1)
        };
        let mut errors = Vec::new();
        let rendered = render_fields(template, at, &mut lookup, &mut errors);
        needs.extend(errors.iter().map(invalid));
        Filled { rendered, symbols, needs, absent, uses_the_base }
    }
}

impl Filled {
    pub(super) fn text(&self) -> String {
        self.with_symbols(self.rendered.text())
    }

    pub(super) fn documents(&self) -> Result<Vec<Node>, Error> {
        let documents = self.rendered.documents()?.into_iter();
        Ok(documents.map(|document| document.respelled(&|text| self.with_symbols(text))).collect())
    }

    fn with_symbols(&self, text: &str) -> String {
        let replace = |text: String, (number, symbol): (usize, &String)| {
            text.replace(&placeholder(number), symbol)
        };
        self.symbols.iter().enumerate().fold(text.into(), replace)
    }
}

/// A symbol has braces, which YAML would read as its own. This stands in until the text is parsed.
fn placeholder(number: usize) -> String {
    format!("groundup-unknown-{number}-input")
}
