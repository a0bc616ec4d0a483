//! The edits that an expert would try on a Flux repository, read off a finding's chain.

mod advice;
mod carry;
mod dependencies;
mod fields;
mod guard;
mod health_checks;
pub(super) mod layout;
mod load;
mod mirror;
mod monitors;
mod moves;
mod namespaces;
mod new_unit;
mod patches;
mod references;
mod split;
mod switches;

use groundup_manifest::{Node, Object, ObjectId, Origin, path};
use groundup_model::{Class, Finding, Link};

pub(super) use self::dependencies::dependency;
pub(super) use self::guard::{guards, is_ever_updated, is_guarded, prunes, unguarded};
pub(super) use self::new_unit::takes_after;
use super::candidate::Candidate;
use super::draft::Draft;
use super::evidence;
use super::nodes::{list, map, plain, text};
use super::world::World;
use crate::flux::{KUSTOMIZE, Loaded, LoadedUnit};
use crate::stages::short;

/// One finding, in the cluster that has it.
#[derive(Clone, Copy)]
struct Scene<'a> {
    world: &'a World,
    draft: &'a Draft,
    loaded: &'a Loaded,
    /// The folder that the cluster's paths start from.
    prefix: &'a str,
    finding: &'a Finding,
}

pub(super) fn candidates(
    world: &World,
    loaded: &Loaded,
    prefix: &str,
    finding: &Finding,
) -> Vec<Candidate> {
    let scene = Scene { world, draft: &world.draft, loaded, prefix, finding };
    let mut candidates = match finding.class {
        Class::Invalid => return Vec::new(),
        Class::Missing => [scene.references(), scene.namespaces(), scene.resumptions()].concat(),
        Class::Race => [scene.orderings(), scene.retries()].concat(),
        Class::Silent => scene.orderings(),
        Class::Deadlock => {
            [scene.dropped_dependencies(), scene.moves(), scene.switches(), scene.dropped_waits()]
                .concat()
        }
    };
    candidates.extend(scene.fields());
    candidates
}

/// What to do by hand about `finding`, if a move would mend it.
pub(super) fn advice(world: &World, cluster: usize, finding: &Finding) -> Option<String> {
    let (loaded, cluster) = world.clusters.get(cluster)?;
    let prefix = &cluster.root.prefix;
    Scene { world, draft: &world.draft, loaded, prefix, finding }.advice()
}

impl<'a> Scene<'a> {
    fn links(&self) -> impl Iterator<Item = &'a Link> + use<'a> {
        evidence::links(self.finding)
    }

    /// Whether a link of the chain rests on this line.
    fn rests_on(&self, origin: &Origin) -> bool {
        origin.file().is_some() && self.links().any(|link| link.origin == *origin)
    }

    fn names(&self, id: &ObjectId) -> bool {
        evidence::names(self.finding, id)
    }

    fn unit(&self, id: &ObjectId) -> Option<&'a LoadedUnit> {
        self.loaded.units.iter().find(|unit| unit.object.id() == *id)
    }

    fn named_units(&self) -> impl Iterator<Item = &'a LoadedUnit> {
        self.loaded.units.iter().filter(|unit| self.names(&unit.object.id()))
    }

    fn waiters(&self) -> impl Iterator<Item = &'a LoadedUnit> {
        self.finding.waiters.iter().filter_map(|id| self.unit(id))
    }

    fn supplier(&self) -> Option<&'a LoadedUnit> {
        self.unit(self.finding.supplier.as_ref()?)
    }

    /// The unit itself if it is a Kustomization, or else the nearest that it lies within.
    fn kustomization(&self, unit: &'a LoadedUnit) -> Option<&'a LoadedUnit> {
        let mut lineage =
            std::iter::successors(Some(unit), |it| Some(&self.loaded.units[it.parent?]));
        lineage.find(|it| it.object.group() == KUSTOMIZE)
    }

    /// The folder that a Kustomization builds, if it is of this repository.
    fn folder(&self, unit: &Object) -> Option<String> {
        path::join(self.prefix, unit.at("spec.path").exposed_text().trim_start_matches('/'))
            .filter(|it| self.world.tree.is_folder(it))
    }

    fn candidate(
        &self,
        summary: String,
        change: impl FnOnce(&mut Draft) -> Option<()>,
    ) -> Option<Candidate> {
        Candidate::of(self.draft, summary, change)
    }

    /// The candidate that sets one field of `object`.
    fn setting(
        &self,
        summary: String,
        object: &Object,
        field: &str,
        value: &Node,
    ) -> Option<Candidate> {
        self.candidate(summary, |draft| draft.set(&draft.source(object)?.at(field), value))
    }
}
