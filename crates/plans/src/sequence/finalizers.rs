//! A controller that is deleted before the resources whose finalizers it must clear.

use groundup_manifest::Object;
use groundup_model::{
    ChainLink, Class, Doubt, Finding, Link, NeedKind, Problem, Relation, Severity, Symptom, Term,
};
use groundup_needs::{Evidence, is_built_in};

use super::Replay;
use super::removal::deletion;

impl Replay<'_> {
    pub(super) fn orphaned_finalizers(&self) -> Vec<Finding> {
        let mut findings: Vec<Finding> = Vec::new();
        for (position, resource) in &self.removals.deleted {
            if let Some(finding) = self.orphaned(*position, resource)
                && !findings
                    .iter()
                    .any(|it| it.waiters == finding.waiters && it.severity <= finding.severity)
            {
                findings.push(finding);
            }
        }
        findings
    }

    fn orphaned(&self, position: usize, resource: &Object) -> Option<Finding> {
        let inventory = &self.scopes.inventories[""];
        let (id, finalizers) = (inventory.id(resource), resource.at("metadata.finalizers"));
        let controllers = (!is_built_in(&id.group)).then(|| inventory.controllers(resource))?;
        // It is orphaned only if none of them is left.
        let removals = controllers.iter().map(|(controller, evidence)| {
            let mut deleted = self.removals.deleted.iter();
            let (at, workload) =
                deleted.rfind(|(at, it)| *at < position && it.id() == *controller)?;
            let comes_back = self.moves[at + 1..position].iter().any(|(_, it)| {
                it.action.name() == "apply"
                    && it.action.target().is_some_and(|it| it.id == *controller)
            });
            (!comes_back).then_some((*at, workload, *evidence))
        });
        let (earlier, workload, evidence) =
            removals.collect::<Option<Vec<_>>>()?.into_iter().max_by_key(|it| it.0)?;

        let controller = workload.id();
        let part = |position: usize| &self.graph.unit(self.moves[position].0).id;
        let deletes =
            |position: usize, id| deletion(part(position), id, &self.moves[position].1.origin);
        let doubt = match evidence {
            _ if finalizers.items().is_empty() => Some(Doubt::UnknownFinalizer),
            Evidence::Name => Some(Doubt::ControllerByName),
            Evidence::Rights => None,
        };
        let clears = Relation::FinalizedBy.between(&id, &controller);
        let clears =
            Link::new(clears, finalizers.origin.or(workload.place())).doubted(doubt.clone());
        let chain = [deletes(position, &id), clears, deletes(earlier, &controller)];
        Some(Finding {
            class: Class::Deadlock,
            help: None,
            need: NeedKind::Other,
            severity: if doubt.is_some() { Severity::Warning } else { Severity::Error },
            problem: Problem::OrphanedFinalizer {
                resource: id.clone(),
                deleter: part(earlier).clone(),
            },
            profile: None,
            waiters: vec![part(position).clone()],
            wanted: vec![Term::from(&controller)],
            supplier: None,
            chain: chain.map(|link| ChainLink { need: NeedKind::Other, link }).into(),
            also: Vec::new(),
            symptom: Some(Symptom::StuckTerminating),
            blocks: Vec::new(),
        })
    }
}
