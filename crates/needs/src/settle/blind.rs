//! What the parts that were not read may supply.

use groundup_catalogue::shares_a_word;
use groundup_manifest::secret::{expose, same};
use groundup_manifest::{ObjectId, Origin};
use groundup_model::{Fact, Milestone, Term, UnitId};

use super::facts::object_of;
use crate::storage;

/// A part of the repository whose objects are not all known.
#[derive(Clone, Debug)]
pub struct BlindSpot {
    /// What it is, as a noun phrase.
    pub what: String,
    /// The name or address that hints at what it holds.
    pub name: String,
    /// The line that names it.
    pub origin: Origin,
    /// The unit that installs it, and what holds as that begins. Unset for the baseline.
    pub installer: Option<(UnitId, Fact)>,
    /// What it can hold.
    pub contents: Contents,
}

/// The sorts of [`BlindSpot`].
#[derive(Clone, Debug)]
pub enum Contents {
    /// A chart that was not rendered.
    Chart {
        /// The object that installs it.
        release: ObjectId,
        /// The namespace that it installs into.
        namespace: String,
        /// The catalogue has told its CRDs, classes and Secrets, though not its workloads.
        outlined: bool,
    },
    /// Manifests that were not at hand, or do not parse.
    Manifests {
        /// The one namespace that they are forced into, if they are.
        namespace: Option<String>,
        /// Their text, if they are at hand: they cannot hold a name that it lacks.
        text: Option<String>,
        /// Whether they may hold the engine's own objects, as a third party's release does not.
        may_hold_units: bool,
    },
    /// A package that an operator installs, which brings CRDs.
    Package,
}

impl BlindSpot {
    /// A part of the baseline, until [`Self::installer`] is set.
    pub fn new(what: &str, name: &str, origin: &Origin, contents: Contents) -> Self {
        Self {
            what: what.into(),
            name: name.into(),
            origin: origin.clone(),
            installer: None,
            contents,
        }
    }

    pub(super) fn unit(&self) -> Option<UnitId> {
        self.installer.as_ref().map(|(unit, _)| *unit)
    }

    /// The part, as the object of a link.
    pub(super) fn term(&self) -> Term {
        let holder = match (&self.contents, &self.installer) {
            (Contents::Chart { release, .. }, _) => Some(release),
            (_, Some((_, Fact::Stage(unit, _)))) => Some(unit),
            _ => None,
        };
        Term::Unread(self.what.as_str().into(), holder.cloned().map(Box::new))
    }

    pub(super) fn begins_with(&self, fact: &Fact) -> bool {
        self.installer.as_ref().is_some_and(|(_, begun)| begun == fact)
    }

    /// Whether it may supply `fact`, which nothing known does.
    pub(super) fn may_supply(&self, fact: &Fact) -> bool {
        // The group of a CRD has a dot.
        if matches!(fact, Fact::Served(api) if !api.group.contains('.')) {
            return false;
        }
        let id = object_of(fact);
        let anywhere = matches!(fact, Fact::Served(_))
            || *fact == storage::default_class()
            || id.is_some_and(|id| id.namespace.is_empty() && id.kind != "Namespace");
        match &self.contents {
            Contents::Chart { namespace, outlined, .. } => {
                let own = id.is_some_and(|id| same(&id.namespace, namespace) && !is_unit(id));
                let consumer = matches!(fact, Fact::Reached(Milestone::Consumed, _));
                if *outlined { own && consumer } else { own || anywhere }
            }
            Contents::Manifests { namespace, text, may_hold_units } => id.map_or(anywhere, |id| {
                let home = if id.kind == "Namespace" { &id.name } else { &id.namespace };
                (anywhere || namespace.as_ref().is_none_or(|forced| same(forced, home)))
                    && text.as_ref().is_none_or(|text| text.contains(&*expose(&id.name)))
                    && (*may_hold_units || !is_unit(id))
                    && (*may_hold_units
                        || id.kind != "Namespace"
                        || namespace.is_some()
                        || self.may_be_about(home))
            }),
            Contents::Package => matches!(fact, Fact::Served(_)),
        }
    }

    /// A third party's release creates only a namespace that is named after it.
    fn may_be_about(&self, namespace: &str) -> bool {
        self.name.is_empty() || shares_a_word(&self.name, namespace)
    }
}

fn is_unit(id: &ObjectId) -> bool {
    id.group.ends_with(".fluxcd.io")
}
