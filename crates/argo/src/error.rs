//! Why there is no cluster of Argo CD to check.

use groundup_model::Unseen;
use groundup_repo::Failure;
use groundup_report::wording;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ArgoError {
    #[error(
        "found parts of Argo CD Applications, and none that is whole. Name the root Application's \
         file, or the folder or chart that it syncs, with --entry"
    )]
    NoRoot,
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
