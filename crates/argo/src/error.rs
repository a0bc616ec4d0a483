//! Why there is no cluster of Argo CD to check.

use groundup_model::Unseen;
use groundup_repo::Failure;
use groundup_report::wording;

use crate::discover::{Flaw, Rejected};

/// More candidates than this are only counted.
const MAX_LISTED: usize = 5;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ArgoError {
    #[error(
        "found Argo CD Applications, and no root to start from. Name the root Application's file, or \
         the folder or chart that it syncs, with --entry; a [[cluster]] in groundup.toml can also give \
         a chart its `values`{}",
        list(". Tried ", .0.iter().map(|it| format!("{}: {}", it.entry, reason(&it.flaw))))
    )]
    NoRoot(Vec<Rejected>),
    #[error(
        "{bootstrap} chooses its root when it is run. Name one with --entry{}",
        list(": ", choices.iter().cloned())
    )]
    SeveralRoots { bootstrap: String, choices: Vec<String> },
    #[error("{0} yields no Application")]
    NoApplication(String),
    #[error("{start} yields no Application; {}", wording::unseen(unseen))]
    NoneRead { start: String, unseen: Box<Unseen> },
}

impl From<ArgoError> for Failure {
    fn from(error: ArgoError) -> Self {
        Self::of_engine(error)
    }
}

fn list(lead: &str, items: impl ExactSizeIterator<Item = String>) -> String {
    let more = items.len().saturating_sub(MAX_LISTED);
    let rest = (more > 0).then(|| format!("and {more} more"));
    let items: Vec<String> = items.take(MAX_LISTED).chain(rest).collect();
    if items.is_empty() { String::new() } else { format!("{lead}{}", items.join("; ")) }
}

fn reason(flaw: &Flaw) -> String {
    match flaw {
        Flaw::Unread(unseen) => wording::unseen(unseen),
        Flaw::Blank(text) => format!("its values leave a blank in `{text}`"),
        Flaw::Template(text) => format!("`{text}` is still to be filled in"),
        Flaw::AmongTemplates => "it lies among templates".into(),
        Flaw::Empty => "it yields no Application".into(),
        Flaw::ForNoCluster => "its folder is named as if it were for no cluster".into(),
        Flaw::LeftOut => "it is commented out or excluded".into(),
    }
}
