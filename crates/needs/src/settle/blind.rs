//! What the parts that were not read may supply.

use groundup_manifest::{ObjectId, Origin};
use groundup_model::{Fact, UnitId};

use super::object_of;
use crate::storage;

/// A part of the repository whose objects are not all known.
#[derive(Clone, Debug)]
pub enum BlindSpot {
    /// A chart that was not rendered.
    Chart {
        /// The chart's name.
        chart: String,
        /// The object that installs it.
        release: ObjectId,
        /// That object's unit.
        unit: Option<UnitId>,
        /// The namespace that it installs into.
        namespace: String,
        /// The catalogue has told its CRDs, classes and Secrets, though not its workloads.
        outlined: bool,
        /// The line that names the chart.
        origin: Origin,
    },
    /// Manifests that were not at hand, or do not parse.
    Manifests {
        /// What they are.
        what: String,
        /// The one namespace that they are forced into, if they are.
        namespace: Option<String>,
        /// Their text, if they are at hand: they cannot hold a name that it lacks.
        text: Option<String>,
        /// Whether they may hold the engine's own objects, as a third party's release does not.
        may_hold_units: bool,
    },
}

impl BlindSpot {
    /// Why `fact` may be supplied after all, if it may.
    pub(super) fn may_supply(&self, fact: &Fact) -> Option<String> {
        let id = object_of(fact);
        let anywhere = matches!(fact, Fact::Served(_))
            || *fact == storage::default_class()
            || id.is_some_and(|id| id.namespace.is_empty() && id.kind != "Namespace");
        match self {
            Self::Chart { chart, namespace, outlined, .. } => {
                let own = id.is_some_and(|id| id.namespace == *namespace && !is_unit(id));
                let consumer = matches!(fact, Fact::Reached(storage::CONSUMED, _));
                let may = if *outlined { own && consumer } else { own || anywhere };
                may.then(|| format!("chart {chart}, which was not rendered, may supply it"))
            }
            Self::Manifests { what, namespace, text, may_hold_units } => {
                let fits = |id: &ObjectId| {
                    let home = if id.kind == "Namespace" { &id.name } else { &id.namespace };
                    (anywhere || namespace.as_ref().is_none_or(|it| it == home))
                        && text.as_ref().is_none_or(|text| text.contains(id.name.as_str()))
                        && (*may_hold_units || !is_unit(id))
                };
                id.map_or(anywhere, fits)
                    .then(|| format!("{what}, which was not read, may supply it"))
            }
        }
    }
}

fn is_unit(id: &ObjectId) -> bool {
    id.group.ends_with(".fluxcd.io")
}
