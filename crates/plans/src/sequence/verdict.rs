//! From a replay to findings that point at the plan's own lines, and to what a run should know.

use groundup_engine::stages::solve;
use groundup_manifest::ObjectId;
use groundup_model::{
    Absent, Basis, ChainLink, Class, Fact, Finding, Link, NeedKind, Outcome, Relation, UnitState,
};
use groundup_plan::Plan;
use rustc_hash::FxHashSet;

use super::Replay;

/// What the moves of one set or operation need of others, and what they supply.
#[derive(Default)]
pub(crate) struct Terms {
    /// Each with whether a move itself needs it, and not merely what the move sets going.
    pub needs: Vec<(Fact, bool)>,
    pub yields: FxHashSet<Fact>,
}

impl Replay<'_> {
    pub(crate) fn outcome(mut self) -> Outcome {
        let mut graph = self.graph();
        // What the plan leaves out on purpose is not meant to come from outside.
        let off = graph
            .steps
            .iter()
            .filter(|step| step.unit.is_some_and(|unit| graph.suspension(unit).is_some()));
        let withheld: FxHashSet<Fact> =
            off.flat_map(|step| &step.yields).map(|it| it.fact.clone()).collect();
        for need in graph.steps.iter_mut().flat_map(|step| &mut step.needs) {
            if need.absent == Absent::Brought && withheld.contains(&need.fact) {
                need.absent = Absent::Prerequisite;
            }
        }
        let mut outcome = solve(&graph).retaining(graph);
        outcome
            .findings
            .iter_mut()
            .filter(|it| it.class != Class::Invalid)
            .for_each(|it| self.anchor(it));
        outcome.findings.extend(self.delays().into_iter().chain(self.orphaned_finalizers()));
        outcome.findings.sort_by_key(|it| (it.severity, it.class));
        Outcome {
            cluster: self.repository.entry.clone().unwrap_or_else(|| ".".into()),
            baseline: self.baseline.sources.clone(),
            unseen: [self.unseen, self.baseline.unseen.clone()].concat(),
            ..outcome
        }
    }

    /// Adds the lines of the plan itself to a chain that would otherwise point only at manifests.
    fn anchor(&self, finding: &mut Finding) {
        let unit =
            |id: &ObjectId| self.graph.units.iter().enumerate().find(|(_, unit)| unit.id == *id);
        let Some((position, waiter)) = finding.waiters.first().and_then(unit) else { return };
        let link = |statement, origin| ChainLink {
            need: NeedKind::Dependency,
            link: Link::new(statement, origin),
        };
        if finding.chain.first().is_none_or(|it| it.link.origin.file() != waiter.origin.file()) {
            finding
                .chain
                .insert(0, link(Relation::ReachedByPlan.about(&waiter.id), &waiter.origin));
        }
        if let Some((_, supplier)) =
            finding.supplier.as_ref().and_then(unit).filter(|(at, _)| *at > position)
        {
            finding.chain.push(link(
                Relation::ComesAfter.between(&supplier.id, &waiter.id),
                &supplier.origin,
            ));
        }
    }

    pub(crate) fn terms(&self, section: &str) -> Terms {
        let mut terms = Terms::default();
        let is_ours = |unit| self.graph.unit(unit).id.namespace == section;
        for placed in
            self.steps.iter().filter(|it| self.runs(it) && it.step.unit.is_some_and(is_ours))
        {
            let step = placed.step.clone().within(&placed.workspace);
            // What is awaited merely because it was written earlier says nothing of the order.
            let needs = step
                .needs
                .into_iter()
                .filter(|it| it.basis == Basis::Inferred && it.trigger.is_none());
            terms.needs.extend(needs.map(|it| (it.fact, placed.is_the_move)));
            terms.yields.extend(step.yields.into_iter().map(|it| it.fact));
        }
        terms
    }

    /// Tells `plan` what the cluster must have beforehand, and what each object needs to turn ready.
    pub(crate) fn inform(&self, plan: &mut Plan) {
        let ours =
            || self.steps.iter().filter(|it| it.workspace.is_empty() && it.position.is_some());
        let supplied: FxHashSet<&Fact> = self
            .steps
            .iter()
            .filter(|it| it.position.is_some())
            .flat_map(|it| &it.step.yields)
            .map(|it| &it.fact)
            .collect();
        let before_any_script = self
            .moves
            .iter()
            .position(|(_, it)| it.action.name() == "script")
            .unwrap_or(usize::MAX);
        for placed in ours() {
            let needs = placed
                .step
                .needs
                .iter()
                .filter(|it| it.basis == Basis::Inferred && it.unmet.blocks());
            let target = placed.position.and_then(|at| self.moves[at].1.action.target());
            match target {
                Some(_) if placed.is_the_move && placed.position < Some(before_any_script) => {
                    let namespaces =
                        needs.filter(|it| it.kind == NeedKind::Namespace && it.doubt().is_none());
                    plan.prerequisites
                        .extend(namespaces.filter(|it| !supplied.contains(&it.fact)).cloned());
                }
                Some(target) if !placed.is_the_move => {
                    plan.needs.entry(target.id.clone()).or_default().extend(needs.cloned())
                }
                _ => {}
            }
        }
    }
}

/// Adds to `whole` what only `other` found, as findings of its `profile` alone.
pub(crate) fn merge(whole: &mut Outcome, other: Outcome, profile: Option<&str>) {
    for (unit, state) in other.units {
        match whole.units.iter_mut().find(|(known, _)| known.id == unit.id) {
            Some((_, known)) if *known == UnitState::Suspended => *known = state,
            Some(_) => {}
            None => whole.units.push((unit, state)),
        }
    }
    let is_the_same = |a: &Finding, b: &Finding| {
        let is_one_lack = a.class == Class::Missing && a.wanted == b.wanted;
        (a.class, a.severity) == (b.class, b.severity) && (is_one_lack || a.chain == b.chain)
    };
    for finding in other.findings {
        if !whole.findings.iter().any(|known| is_the_same(known, &finding)) {
            let profile = profile.filter(|_| finding.class != Class::Invalid).map(Into::into);
            whole.findings.push(Finding { profile, ..finding });
        }
    }
    whole.findings.sort_by_key(|it| (it.severity, it.class));
    let fresh: Vec<_> = other.unseen.into_iter().filter(|it| !whole.unseen.contains(it)).collect();
    whole.unseen.extend(fresh);
}
