//! The edits that an expert would try on a Flux repository, read off a finding's chain.

mod advice;
mod carry;
mod dependencies;
mod fields;
mod guard;
mod handover;
mod health_checks;
mod landing;
mod layout;
mod load;
mod mirror;
mod monitors;
mod moves;
mod namespaces;
mod new_unit;
mod patches;
mod proof;
mod references;
mod split;
mod switches;

use groundup_engine::edit::{Candidate, Draft, evidence};
use groundup_manifest::{Node, Object, ObjectId, Origin, path};
use groundup_model::{Class, Finding, Link, NeedKind};

use crate::fleet::{Fleet, LoadedCluster};
use crate::kinds::KUSTOMIZE;
use crate::load::{Loaded, LoadedUnit};

/// One finding, in the cluster that has it.
#[derive(Clone, Copy)]
struct Scene<'a> {
    fleet: &'a Fleet,
    draft: &'a Draft,
    loaded: &'a Loaded,
    /// The folder that the cluster's paths start from.
    prefix: &'a str,
    finding: &'a Finding,
}

pub(crate) fn candidates(
    fleet: &Fleet,
    draft: &Draft,
    cluster: usize,
    finding: &Finding,
) -> Vec<Candidate> {
    let scene = Scene::new(fleet, draft, cluster, finding);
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

/// What to do by hand about `finding`, if a mirror or a move would mend it.
pub(crate) fn advice(
    fleet: &Fleet,
    draft: &Draft,
    cluster: usize,
    finding: &Finding,
) -> Option<String> {
    let is_of_git = |link: &Link| link.subject.id().is_some_and(|id| id.kind == "GitRepository");
    match finding.class {
        Class::Deadlock if finding.chain.iter().any(|step| is_of_git(&step.link))  => Some(            "boot from a mirror outside this cluster, and name it as `mirror` under [baseline] in groundup.toml".into()),
        // No order brings a Secret from outside.
        _ if finding.chain.iter().any(|step| step.need == NeedKind::Secret) => None,
        _ => Scene::new(fleet, draft, cluster, finding).advice(),
    }
}

impl<'a> Scene<'a> {
    fn new(fleet: &'a Fleet, draft: &'a Draft, cluster: usize, finding: &'a Finding) -> Self {
        let LoadedCluster { loaded, cluster, .. } = &fleet.clusters[cluster];
        Self { fleet, draft, loaded, prefix: &cluster.root.prefix, finding }
    }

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
            .filter(|it| self.fleet.tree.is_folder(it))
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
