//! The unit and the object for which a need is inferred.

use groundup_manifest::{ObjectId, Origin};
use groundup_model::{
    Doubt, Fact, Link, Need, NeedKind, Provenance, Relation, Term, UnitId, Unmet,
};

/// The unit that writes an object.
#[derive(Clone, Debug)]
pub struct Owner {
    /// Unset for the baseline.
    pub unit: Option<UnitId>,
    /// How its objects come about.
    pub provenance: Provenance,
    /// What follows if the API server refuses a write, or a workload that is awaited stays unready.
    pub on_failure: Unmet,
    /// Why the object may not be as we see it, if it may not.
    pub doubt: Option<Doubt>,
}

impl Owner {
    /// That `what` comes from this owner.
    pub fn supplies(&self, what: impl Into<Term>, origin: &Origin) -> Link {
        Link::new(self.provenance.of(what), origin)
    }

    /// `need` with this owner's handling of failures, and its doubt.
    pub fn owns(&self, need: Need) -> Need {
        let unmet = if need.unmet == Unmet::Retries { self.on_failure } else { need.unmet };
        need.if_unmet(unmet).doubted(self.doubt.clone())
    }

    /// The same owner for objects that it does not wait for, whose failures are therefore retried.
    pub(crate) fn patient(&self) -> Self {
        Self { on_failure: Unmet::Retries, ..self.clone() }
    }
}

/// The object whose fields are being read.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub id: &'a ObjectId,
    /// Where its references are looked up.
    pub namespace: &'a str,
}

impl<'a> Subject<'a> {
    pub(crate) fn of(id: &'a ObjectId) -> Self {
        Self { id, namespace: &id.namespace }
    }

    /// The need of this object for `fact`.
    pub(crate) fn needs(
        self,
        kind: NeedKind,
        relation: Relation,
        fact: Fact,
        origin: &Origin,
    ) -> Need {
        let statement = relation.between(self.id, &fact);
        Need::inferred(kind, fact, statement, origin)
    }
}
