//! From a sequence to steps: each move follows the last, and the cluster acts on what is written.

use groundup_engine::stages::settle;
use groundup_manifest::{Object, ObjectId, SmolStr};
use groundup_model::{
    Absent, Fact, Graph, Link, Need, NeedKind, Progress, Relation, Step, Supply, Term, Unit,
    UnitId, Unmet, Unseen, Yield,
};
use groundup_needs::{Inventory, Owner};
use groundup_plan::{Action, Manifest, Target, Until};
use groundup_repo::Repository;
use groundup_repo::baseline::Baseline;
use groundup_report::wording;
use rustc_hash::{FxHashMap, FxHashSet};

use super::removal::Removals;
use super::scopes::Scopes;
use super::{Move, Sequence, Stage, captured, invalid};

/// A sequence, lowered.
pub(crate) struct Replay<'a> {
    pub(super) repository: &'a Repository,
    pub(super) baseline: &'a Baseline,
    pub(super) sequence: &'a Sequence,
    pub(super) scopes: Scopes<'a>,
    pub(super) graph: Graph,
    /// The moves that run, with their units.
    pub(super) moves: Vec<(UnitId, &'a Move)>,
    pub(super) steps: Vec<Placed>,
    pub(super) removals: Removals,
    pub(super) unseen: Vec<Unseen>,
}

/// A step, and where it stands.
pub(super) struct Placed {
    pub step: Step,
    pub workspace: SmolStr,
    /// The move that it belongs to. Unset if it is given, or does not run.
    pub position: Option<usize>,
    /// It is the move itself, and not what the cluster then does.
    pub is_the_move: bool,
}

impl<'a> Replay<'a> {
    /// Lowers `sequence`, on a cluster where `earlier` has run.
    pub(crate) fn new(
        repository: &'a Repository,
        baseline: &'a Baseline,
        earlier: &Sequence,
        sequence: &'a Sequence,
    ) -> Self {
        let scopes = Scopes::new(repository, baseline, earlier, sequence);
        let graph = Graph { strict: repository.config.strict, ..Graph::default() };
        let (moves, steps, removals, unseen) = Default::default();
        let mut replay =
            Self { repository, baseline, sequence, scopes, graph, moves, steps, removals, unseen };
        replay.give(earlier);
        replay.add("", None, [Step::of(None).needing(sequence.faults.iter().map(invalid))]);
        sequence.stages.iter().for_each(|stage| replay.stage(stage));
        replay.credit_the_unread(earlier);
        replay
    }

    pub(super) fn inventory(&self, target: &Target) -> &Inventory<'a> {
        &self.scopes.inventories[&target.workspace]
    }

    fn add(
        &mut self,
        workspace: &str,
        position: Option<usize>,
        steps: impl IntoIterator<Item = Step>,
    ) {
        let placed =
            |step| Placed { step, workspace: workspace.into(), position, is_the_move: false };
        self.steps.extend(steps.into_iter().map(placed));
    }

    /// The baseline, and all that `earlier` leaves, as steps that need nothing.
    fn give(&mut self, earlier: &Sequence) {
        self.add(
            "",
            None,
            [self.baseline.step(&self.scopes.inventories[""]), self.scopes.kcp.given()],
        );
        let owner = Owner {
            unit: None,
            provenance: Supply::Preexisting.into(),
            on_failure: Unmet::Retries,
            doubt: None,
        };
        let mut present: Vec<&Object> = Vec::new();
        let inventory = &self.scopes.inventories[""];
        for it in earlier.moves() {
            match &it.action {
                Action::Apply(manifest) => present.push(&manifest.object),
                Action::Run(script) => present.extend(&script.provides),
                Action::Delete(gone) => present.retain(|it| inventory.id(it) != gone.target.id),
                _ => {}
            }
        }
        let mut given = Step::of(None);
        for object in present {
            let write = Step::of(None)
                .needing(inventory.write_needs(object, &owner))
                .yielding(inventory.write_yields(object, &owner));
            self.removals.write(inventory.id(object), object, &write.yields);
            // What it needed from outside has been told once, and is taken to have been brought.
            for Step { needs, yields, .. } in
                [write].into_iter().chain(inventory.aftermath(object, &owner, &[]))
            {
                given.yields.extend(needs.into_iter().map(|need| need.fact.into()).chain(yields));
            }
        }
        self.add("", None, [given]);
    }

    fn stage(&mut self, Stage { part, moves }: &'a Stage) {
        let suspended = part
            .off
            .as_ref()
            .map(|why| Link::new(Relation::NotRun(why.into()).about(&part.id), &part.origin));
        let unit = self.graph.add_unit(Unit {
            id: part.id.clone(),
            origin: part.origin.clone(),
            parent: None,
            suspended,
        });
        let provenance = Supply::Applied(None).by(&part.id);
        let owner = Owner { unit: Some(unit), provenance, on_failure: Unmet::Retries, doubt: None };
        for it in moves {
            let position = part.off.is_none().then_some(self.moves.len());
            let workspace = it.action.target().map_or("", |target| &target.workspace);
            let (mut step, mut aftermath) = self.steps_of(&part.id, it, &owner);
            if position.is_some() {
                self.follow_removals(&part.id, it, &owner, &mut step, &mut aftermath);
                let everywhere = it
                    .needs
                    .iter()
                    .map(|need| Need { fact: need.fact.clone().everywhere(), ..need.clone() });
                step = step.after(self.turn()).needing(everywhere);
                self.moves.push((unit, it));
                step = step.yielding([self.turn()]);
            }
            self.steps.push(Placed {
                step,
                workspace: workspace.into(),
                position,
                is_the_move: true,
            });
            self.add(workspace, position, aftermath);
        }
        self.add(
            "",
            None,
            [Step::of(Some(unit)).after(self.turn()).yielding([Fact::Ready(part.id.clone())])],
        );
    }

    /// That all the moves so far are done.
    fn turn(&self) -> Fact {
        Fact::Stage(ObjectId::new("", "plan", "", ""), Progress(self.moves.len())).everywhere()
    }

    /// The step of a move, and those that follow from it.
    fn steps_of(&self, part: &ObjectId, it: &Move, owner: &Owner) -> (Step, Vec<Step>) {
        let mut step = Step::of(owner.unit);
        if let Some(target) = it.action.target() {
            step.needs.extend(self.scopes.kcp.entering(part, &target.workspace, &it.origin));
        }
        let mut aftermath = Vec::new();
        match &it.action {
            Action::Apply(manifest @ Manifest { target, object, .. }) => {
                let inventory = self.inventory(target);
                step = step
                    .needing(inventory.write_needs(object, owner))
                    .yielding(inventory.write_yields(object, owner));
                if target.workspace.is_empty() {
                    aftermath = inventory.aftermath(object, owner, &[]);
                } else {
                    step.needs.extend(self.scopes.kcp.write_needs(manifest));
                    aftermath = self.scopes.kcp.aftermath(manifest, owner);
                }
            }
            Action::Restart(target) => {
                let statement = Relation::Restarts.between(part, &target.id);
                let need = Need::inferred(
                    NeedKind::Dependency,
                    Fact::Exists(target.id.clone()),
                    statement,
                    &it.origin,
                );
                step.needs.push(need.if_unmet(Unmet::Waits).if_absent(Absent::Error));
            }
            Action::Await(wait) => {
                step.needs.extend(self.wait_needs(part, wait, &it.origin));
                let shown = |key: &str| {
                    Yield::shown(
                        captured(key).everywhere(),
                        Link::new(
                            Relation::Captures.between(part, Term::Name(key.into())),
                            &it.origin,
                        ),
                    )
                };
                step.yields.extend(wait.capture.iter().map(|capture| shown(&capture.key)));
            }
            Action::Run(script) => {
                let owner = Owner {
                    provenance: Supply::Script(script.name.as_str().into()).by(part),
                    ..owner.clone()
                };
                let inventory = &self.scopes.inventories[""];
                for object in &script.provides {
                    let id = inventory.id(object);
                    step.needs.extend(
                        inventory
                            .write_needs(object, &owner)
                            .into_iter()
                            .filter(|it| it.kind == NeedKind::Namespace),
                    );
                    step.yields.extend(inventory.write_yields(object, &owner));
                    step.yields.push(Fact::Ready(id).into());
                }
            }
            _ => {}
        }
        (step, aftermath)
    }

    /// Lets what could not be read supply whatever is needed after it, and not surely there by then.
    fn credit_the_unread(&mut self, earlier: &Sequence) {
        let first_unread = self.moves.iter().position(|(_, it)| is_unread(it));
        let (position, unread) = match (earlier.moves().find(|it| is_unread(it)), first_unread) {
            (Some(unread), _) => (0, unread),
            (None, Some(position)) => (position + 1, self.moves[position].1),
            (None, None) => return,
        };
        // When each fact is first supplied, counting moves from 1.
        let mut supplied: FxHashMap<Fact, usize> = FxHashMap::default();
        for placed in self.steps.iter().filter(|it| self.runs(it)) {
            for it in &placed.step.yields {
                supplied
                    .entry(it.fact.clone().within(&placed.workspace))
                    .or_insert(placed.position.map_or(0, |it| it + 1));
            }
        }
        let (mut credited, mut seen) = (Vec::new(), FxHashSet::default());
        for placed in &self.steps {
            let Some(own) = placed.position.map(|it| it + 1) else { continue };
            // What a move sets going has until the next wait.
            let mut waits = self.moves.iter().skip(own).map(
                |(_, it)| matches!(&it.action, Action::Await(wait) if wait.until != Until::Served),
            );
            let due = if placed.is_the_move {
                own
            } else {
                waits.position(|it| it).map_or(usize::MAX, |it| own + it + 1)
            };
            if due <= position {
                continue;
            }
            for need in &placed.step.needs {
                let fact = need.fact.clone().within(&placed.workspace);
                let is_open = match supplied.get(&fact) {
                    Some(&first) => first > own.max(position),
                    None => need.absent != Absent::Assumed,
                };
                let is_the_plans_own =
                    need.absent == Absent::Invalid || self.removals.is_about(&need.fact);
                if is_open && !is_the_plans_own && seen.insert(fact.clone()) {
                    credited.push(fact);
                }
            }
        }
        if let Some(first) = credited.first().map(wording::fact) {
            let more = if credited.len() > 1 {
                format!(" and {} more", credited.len() - 1)
            } else {
                String::new()
            };
            let what = format!("whether the plan supplies {first}{more} in time");
            let why = match &unread.action {
                Action::Run(script) => format!("{} has no `# provides:` line", script.name),
                _ => "a file before that could not be read".into(),
            };
            self.unseen.push(Unseen::new(what, why, &unread.origin));
        }
        self.add("", None, [Step::of(None).yielding(credited)]);
    }

    pub(super) fn runs(&self, placed: &Placed) -> bool {
        placed.step.unit.is_none_or(|unit| self.graph.suspension(unit).is_none())
    }

    /// The whole graph: each workspace settled by itself, and then its facts set apart from the others'.
    pub(super) fn graph(&mut self) -> Graph {
        let mut whole = self.graph.clone();
        for (workspace, inventory) in &self.scopes.inventories {
            let steps =
                self.steps.iter().filter(|it| it.workspace == *workspace).map(|it| it.step.clone());
            let mut part = Graph { steps: steps.collect(), ..Graph::default() };
            let blind_spots =
                if workspace.is_empty() { self.baseline.blind_spots.clone() } else { Vec::new() };
            self.unseen.extend(settle(&mut part, inventory, blind_spots));
            whole.steps.extend(part.steps.into_iter().map(|step| step.within(workspace)));
            whole
                .hints
                .extend(part.hints.into_iter().map(|(fact, hint)| (fact.within(workspace), hint)));
        }
        whole
    }
}

fn is_unread(it: &Move) -> bool {
    match &it.action {
        Action::Unread(_) => true,
        Action::Run(script) => script.provides.is_empty(),
        _ => false,
    }
}
