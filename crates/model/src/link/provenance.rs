//! Where an object comes from.

use std::sync::Arc;

use groundup_manifest::SmolStr;

use crate::{Relation, Statement, Term};

/// How something comes about, and through what.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Provenance {
    /// How.
    pub supply: Supply,
    /// Through what, if the way does not say.
    pub by: Term,
}

impl Provenance {
    /// That `what` comes about so.
    pub fn of(&self, what: impl Into<Term>) -> Statement {
        Relation::Supplied(self.supply.clone()).between(what, self.by.clone())
    }
}

impl From<Supply> for Provenance {
    fn from(supply: Supply) -> Self {
        supply.by(Term::Nothing)
    }
}

/// The ways in which something comes about.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Supply {
    /// It is among plain manifests.
    Declared,
    /// An earlier run has left it.
    Preexisting,
    /// A unit applies it.
    Applied(Option<Wave>),
    /// It comes with a release, an engine or the like.
    Bundled(Option<Wave>),
    /// An operator makes it of a resource.
    Produced,
    /// A unit creates it unasked by any manifest.
    Created,
    /// The bootstrap creates it for a release.
    CreatedFor,
    /// It is a release's hook for this event.
    Hook(SmolStr),
    /// This script of a plan makes it.
    Script(SmolStr),
    /// The bootstrap applies it from a file or folder.
    Bootstrap,
    /// Someone applies it.
    ByHand,
    /// Nothing applies it, so someone must.
    PresumablyByHand,
    /// An APIBinding of this provenance brings it.
    Bound(Arc<Provenance>),
    /// A workspace binds it as it is initialized.
    BoundByType,
}

impl Supply {
    /// This way, through `by`.
    pub fn by(self, by: impl Into<Term>) -> Provenance {
        Provenance { supply: self, by: by.into() }
    }
}

/// A place in the order of a sync. A unit that applies all at once has none.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Wave {
    /// The engine's name for the phase, where that tells anything.
    pub phase: Option<SmolStr>,
    /// The wave within the phase.
    pub number: i64,
}
