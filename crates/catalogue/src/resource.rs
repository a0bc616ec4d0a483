//! An operator's entry, applied to one object.

use std::cell::Cell;
use std::collections::BTreeMap;

use groundup_manifest::{Node, Object, Origin};

use crate::chart::{names, objects};
use crate::entry::ResourceEntry;
use crate::eval::Scope;
use crate::expr::Expr;
use crate::want::{Want, wants};

/// The namespace that each operator runs in, by its provided name.
pub type Homes = BTreeMap<String, String>;

/// What an operator waits for on behalf of an object, and what it then makes.
#[derive(Clone, Debug, Default)]
pub struct Reaction {
    /// The name under which the operator is provided.
    pub operator: Option<String>,
    /// The operator writes a `Ready` condition.
    pub reports_ready: bool,
    /// What it waits for.
    pub wants: Vec<Want>,
    /// What it creates.
    pub objects: Vec<Object>,
    /// The names that hold once it has acted.
    pub provides: Vec<String>,
    /// The address of a package that it installs.
    pub installs: Option<Node>,
    /// The result depends on an unknown value.
    pub undecided: bool,
}

impl Reaction {
    pub(crate) fn and(mut self, other: Self) -> Self {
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
pub enum Extent {
    /// All of it.
    Whole,
    /// Without its needs, which take the longest to evaluate.
    Products,
}

pub(crate) fn reaction<'a>(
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
            installs: entry.installs.as_ref().and_then(|template| template.fill(&scope)),
            undecided: undecided.get(),
        })
    };
    descriptions.filter_map(react).reduce(Reaction::and)
}

/// Whether `condition` is true of `object`, or depends on an unknown value.
pub(crate) fn may_hold(condition: &Option<Expr>, object: &Object) -> bool {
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
