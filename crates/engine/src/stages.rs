//! What the lowering of any engine's units has in common.

use groundup_manifest::{Error, Object, ObjectId};
use groundup_model::{Attempt, Fact, Graph, Need, Outcome, Progress, Step, Term, UnitId};
use groundup_report::wording;

/// The steps of one unit, each of which follows the last.
pub struct Sequence {
    unit: UnitId,
    id: ObjectId,
    /// What the last step yielded.
    pub last: Fact,
    count: usize,
}

impl Sequence {
    /// The steps of `unit`, which start once its object `id` exists.
    pub fn new(unit: UnitId, id: ObjectId) -> Self {
        Self { unit, last: Fact::Exists(id.clone()), id, count: 0 }
    }

    /// That the first step is done: the unit has its source and its dependencies.
    pub fn begun(id: ObjectId) -> Fact {
        Fact::Stage(id, Progress::BEGUN)
    }

    /// The next step, to which the caller adds needs and yields.
    pub fn step(&mut self) -> Step {
        self.count += 1;
        let done = Fact::Stage(self.id.clone(), Progress(self.count));
        Step::of(Some(self.unit))
            .after(std::mem::replace(&mut self.last, done.clone()))
            .yielding([done])
    }

    /// A step that follows the last and holds back no other, with the fact that it is done.
    pub fn branch(&mut self) -> (Step, Fact) {
        let last = self.last.clone();
        let step = self.step();
        (step, std::mem::replace(&mut self.last, last))
    }

    /// The step that makes the unit ready.
    pub fn end(mut self) -> Step {
        self.step().yielding([Fact::Ready(self.id)])
    }
}

/// That `error` is mended, which makes `unit` fail at `attempt`.
pub fn invalid(unit: &Object, attempt: Attempt, error: &Error) -> Need {
    Need::failing(unit.id(), attempt, error.into())
}

/// [`groundup_model::solve`], with the findings in the order of a report.
pub fn solve(graph: &Graph) -> Outcome {
    let mut outcome = groundup_model::solve(graph);
    wording::sort(&mut outcome.findings);
    outcome
}

/// A unit as a link speaks of it.
pub fn unit_term(unit: &Object) -> Term {
    Term::Short(unit.id())
}

/// A unit as users speak of it: "Kustomization apps".
pub fn short(unit: &Object) -> String {
    format!("{} {}", unit.kind(), unit.name())
}
