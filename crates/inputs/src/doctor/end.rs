//! What is learned by asking why a fact does not hold.

use groundup_manifest::{Object, ObjectId};
use groundup_model::{CauseKind, Class, Link, Need};

use super::next::{self, Command};
use super::words::sentence;

#[derive(Default)]
pub(super) struct Answer {
    /// What it waits for. Each is open, and its symptom is the cluster's own words.
    pub needs: Vec<Need>,
    /// Whether any one of those will do.
    pub any: bool,
    /// What is wrong with the thing itself.
    pub end: Option<End>,
}

impl Answer {
    /// `needs`, or if there are none, a dead end.
    pub(super) fn waiting(needs: Vec<Need>, otherwise: impl FnOnce() -> End) -> Self {
        Self { end: needs.is_empty().then(otherwise), needs, any: false }
    }
}

impl From<End> for Answer {
    fn from(end: End) -> Self {
        Self { end: Some(end), ..Self::default() }
    }
}

/// Trouble that nothing else explains.
#[derive(Clone)]
pub(super) struct End {
    /// The object that has it, unless the trouble is that something is absent.
    pub subject: Option<ObjectId>,
    pub kind: CauseKind,
    pub outlook: Outlook,
    pub link: Link,
    pub said: Option<String>,
    /// For what is absent, it is left to whatever waits.
    pub next: Option<Command>,
}

/// What happens if nobody acts.
#[derive(Clone, PartialEq)]
pub(super) enum Outlook {
    /// It goes on by itself, for this reason.
    Moving(String),
    /// It stays so unless something else changes.
    Standing(String),
    /// It stays so, for this reason.
    Final(String),
}

impl Outlook {
    pub(super) fn under_way() -> Self {
        Self::Moving("it reports no error".into())
    }

    pub(super) fn retrying() -> Self {
        Self::Standing("each retry fails".into())
    }

    pub(super) fn only_an_edit() -> Self {
        Self::Final("no retry changes the result".into())
    }
}

impl End {
    /// "{object} {state}".
    pub(super) fn of(object: &Object, state: &str, outlook: Outlook) -> Self {
        let id = object.id();
        let moves = matches!(outlook, Outlook::Moving(_));
        Self {
            kind: if moves { CauseKind::Pending } else { CauseKind::Failing },
            outlook,
            link: Link::new(sentence(format!("{id} {state}")), object.place()),
            said: None,
            next: Some(next::describe(&id)),
            subject: Some(id),
        }
    }

    /// What failed for want of something that is there by now.
    pub(super) fn awaiting_a_retry(object: &Object) -> Self {
        let outlook = Outlook::Moving("what it lacked is there now".into());
        Self::of(object, "waits for its next attempt", outlook)
    }

    pub(super) fn saying(self, said: &str) -> Self {
        Self { said: Some(said.to_owned()).filter(|it| !it.is_empty()), ..self }
    }

    pub(super) fn then(self, next: Command) -> Self {
        Self { next: Some(next), ..self }
    }

    pub(super) fn invalid(self) -> Self {
        Self { kind: CauseKind::Of(Class::Invalid), ..self }
    }
}
