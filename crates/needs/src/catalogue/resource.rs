//! An operator's entry, applied to one object.

use std::cell::Cell;
use std::collections::BTreeMap;

use groundup_manifest::{Node, Object, Origin};

use super::chart::{names, objects};
use super::entry::ResourceEntry;
use super::eval::Scope;
use super::expr::Expr;
use super::want::{Want, wants};

/// The namespace that each operator runs in, by its provided name.
pub type Homes = BTreeMap<String, String>;

/// What an operator waits for on behalf of an object, and what it then makes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reaction {
    pub operator: Option<String>,
    pub reports_ready: bool,
    pub wants: Vec<Want>,
    pub objects: Vec<Object>,
    pub provides: Vec<String>,
    pub installs: Option<Node>,
    /// It turns on a value that is unknown.
    pub undecided: bool,
}

impl Reaction {
    pub(super) fn and(mut self, other: Self) -> Self {
        self.operator = self.operator.or(other.operator);
        self.reports_ready |= other.reports_ready;
        self.wants.extend(other.wants);
        self.objects.extend(other.objects);
        self.provides.extend(other.provides);
        self.installs = self.installs.or(other.installs);
        self.undecided |= other.undecided;
        self
    }
}

/// How much of a reaction is worked out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    Whole,
    /// Its wants, which take the longest, are left out.
    Products,
}

pub(super) fn reaction<'a>(
    descriptions: impl Iterator<Item = &'a ResourceEntry>,
    object: &Object,
    homes: &Homes,
    extent: Extent,
) -> Option<Reaction> {
    let react = |entry: &ResourceEntry| {
        let (undecided, nowhere) = (Cell::new(false), Origin::default());
        let globals = entry.operator.as_ref().map_or(Node::null(&nowhere), |operator| {
            let home = Node::string(homes.get(operator).unwrap_or(operator), &nowhere);
            Node::mapping([("Operator", Node::mapping([("Namespace", home)], &nowhere))], &nowhere)
        });
        let scope = Scope {
            root: object,
            globals: &globals,
            version: None,
            origin: object.place().clone(),
            undecided: &undecided,
            item: None,
        };
        let scope = scope.provided(&entry.when)?;
        Some(Reaction {
            operator: entry.operator.clone(),
            reports_ready: entry.reports_ready,
            wants: if extent == Extent::Whole { wants(&entry.needs, &scope) } else { Vec::new() },
            objects: objects(&entry.objects, &scope, object.namespace()),
            provides: names(&entry.provides, &scope),
            installs: entry.installs.as_ref().and_then(|it| it.fill(&scope)),
            undecided: undecided.get(),
        })
    };
    descriptions.filter_map(react).reduce(Reaction::and)
}

/// Whether `condition` is true of `object`, or turns on a value that is unknown.
pub(super) fn may_hold(condition: &Option<Expr>, object: &Object) -> bool {
    let (undecided, origin) = (Cell::new(false), Origin::default());
    let globals = Node::null(&origin);
    let scope = Scope {
        root: object,
        globals: &globals,
        version: None,
        origin,
        undecided: &undecided,
        item: None,
    };
    scope.provided(condition).is_some() || undecided.get()
}
