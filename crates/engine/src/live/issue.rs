//! What is learned by asking why a fact does not hold.

use groundup_manifest::{Object, ObjectId};
use groundup_model::{
    CauseKind, Class, Command, Condition, Link, Need, Outlook, Reason, Relation, Statement,
};

use super::kubectl;

/// Why a fact does not hold.
#[derive(Default)]
pub struct Blockers {
    /// What it waits for. Each is unmet, and its symptom is the cluster's own words.
    pub needs: Vec<Need>,
    /// Whether any one of those will do.
    pub any_suffices: bool,
    /// What is wrong with the thing itself.
    pub issue: Option<Issue>,
}

impl Blockers {
    /// `needs`, or if there are none, an issue of the thing itself.
    pub fn waiting(needs: Vec<Need>, otherwise: impl FnOnce() -> Issue) -> Self {
        Self { issue: needs.is_empty().then(otherwise), needs, any_suffices: false }
    }
}

impl From<Issue> for Blockers {
    fn from(issue: Issue) -> Self {
        Self { issue: Some(issue), ..Self::default() }
    }
}

/// A problem that no unmet need explains.
#[derive(Clone)]
pub struct Issue {
    /// The object that has it, unless the problem is that something is absent.
    pub subject: Option<ObjectId>,
    /// What sort of root cause it would be.
    pub kind: CauseKind,
    /// Why waiting helps, or does not.
    pub reason: Reason,
    /// What is wrong, and where.
    pub link: Link,
    /// The cluster's own words.
    pub message: Option<String>,
    /// The command to suggest. Without one, the object that waits is described.
    pub next: Option<Command>,
}

impl Issue {
    /// That `object` is in `condition`.
    pub fn of(object: &Object, condition: Condition, reason: Reason) -> Self {
        Self::new(object, Relation::Is(condition).about(object.id()), reason)
    }

    /// That `statement` holds of `object`.
    pub fn new(object: &Object, statement: Statement, reason: Reason) -> Self {
        let id = object.id();
        let is_progressing = reason.outlook() == Outlook::Progressing;
        Self {
            kind: if is_progressing { CauseKind::Pending } else { CauseKind::Failing },
            reason,
            link: Link::new(statement, object.place()),
            message: None,
            next: Some(kubectl::describe(&id)),
            subject: Some(id),
        }
    }

    /// That `object` failed for lack of something that exists by now.
    pub fn awaiting_a_retry(object: &Object) -> Self {
        Self::of(object, Condition::AwaitingRetry, Reason::NeedNowMet)
    }

    /// Sets [`Self::message`], unless that is empty.
    pub fn with_message(self, message: &str) -> Self {
        Self { message: Some(message.to_owned()).filter(|message| !message.is_empty()), ..self }
    }

    /// Sets [`Self::next`].
    pub fn suggesting(self, next: Command) -> Self {
        Self { next: Some(next), ..self }
    }

    /// Makes it a fault in the input.
    pub fn invalid(self) -> Self {
        Self { kind: CauseKind::Of(Class::Invalid), ..self }
    }
}
