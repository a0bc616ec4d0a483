//! What is learned by asking why a fact does not hold.

use groundup_manifest::{Object, ObjectId};
use groundup_model::{CauseKind, Class, Link, Need};

use super::messages::sentence;
use super::next::{self, Command};

/// Why a fact does not hold.
#[derive(Default)]
pub struct Answer {
    /// What it waits for. Each is open, and its symptom is the cluster's own words.
    pub needs: Vec<Need>,
    /// Whether any one of those will do.
    pub any: bool,
    /// What is wrong with the thing itself.
    pub end: Option<End>,
}

impl Answer {
    /// `needs`, or if there are none, a dead end.
    pub fn waiting(needs: Vec<Need>, otherwise: impl FnOnce() -> End) -> Self {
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
pub struct End {
    /// The object that has it, unless the trouble is that something is absent.
    pub subject: Option<ObjectId>,
    /// What sort of root cause it would be.
    pub kind: CauseKind,
    /// Whether waiting helps.
    pub outlook: Outlook,
    /// What is wrong, and where.
    pub link: Link,
    /// The cluster's own words.
    pub said: Option<String>,
    /// For what is absent, it is left to whatever waits.
    pub next: Option<Command>,
}

/// What happens if nobody acts.
#[derive(Clone, PartialEq)]
pub enum Outlook {
    /// It goes on by itself, for this reason.
    Moving(String),
    /// It stays so unless something else changes.
    Standing(String),
    /// It stays so, for this reason.
    Final(String),
}

impl Outlook {
    /// It is at work, and reports no error.
    pub fn under_way() -> Self {
        Self::Moving("it reports no error".into())
    }

    /// It fails, and is tried again.
    pub fn retrying() -> Self {
        Self::Standing("each retry fails".into())
    }

    /// It fails the same way until the repository changes.
    pub fn only_an_edit() -> Self {
        Self::Final("no retry changes the result".into())
    }
}

impl End {
    /// "{object} {state}".
    pub fn of(object: &Object, state: &str, outlook: Outlook) -> Self {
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
    pub fn awaiting_a_retry(object: &Object) -> Self {
        let outlook = Outlook::Moving("what it lacked is there now".into());
        Self::of(object, "waits for its next attempt", outlook)
    }

    /// Sets [`Self::said`], unless that is empty.
    pub fn saying(self, said: &str) -> Self {
        Self { said: Some(said.to_owned()).filter(|it| !it.is_empty()), ..self }
    }

    /// Sets [`Self::next`].
    pub fn then(self, next: Command) -> Self {
        Self { next: Some(next), ..self }
    }

    /// Makes it a fault in the input.
    pub fn invalid(self) -> Self {
        Self { kind: CauseKind::Of(Class::Invalid), ..self }
    }
}
