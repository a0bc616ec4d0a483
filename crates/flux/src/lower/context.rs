//! What lowering reads, and the graph that it writes.

use groundup_catalogue::Catalogue;
use groundup_engine::stages::Sequence;
use groundup_manifest::ObjectId;
use groundup_model::{Graph, Step, UnitId, Unseen};
use groundup_needs::{BlindSpot, Inventory};
use groundup_repo::charts::Install;

use crate::discover::Cluster;
use crate::load::Loaded;

pub(super) struct Lowering<'a> {
    pub cluster: &'a Cluster,
    pub loaded: &'a Loaded,
    pub catalogue: &'a Catalogue,
    pub inventory: &'a Inventory<'a>,
    pub graph: Graph,
    pub blind_spots: Vec<BlindSpot>,
    pub unseen: Vec<Unseen>,
}

impl Lowering<'_> {
    pub(super) fn push(&mut self, step: Step) {
        self.graph.steps.push(step);
    }

    /// Records what is not known of a chart.
    pub(super) fn note_chart(&mut self, unit: Option<UnitId>, id: &ObjectId, install: &Install) {
        self.unseen.extend_from_slice(&install.unseen);
        let installer = unit.map(|unit| (unit, Sequence::begun(id.clone())));
        self.blind_spots.extend(install.blind_spot(id).map(|spot| BlindSpot { installer, ..spot }));
    }
}
