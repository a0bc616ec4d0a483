//! Why there is no cluster of Argo CD to check.

use groundup_model::Unseen;
use groundup_repo::Failure;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ArgoError {
    #[error(
        "found parts of Argo CD Applications, and none that is whole. Name the root Application's \
         file, or the folder or chart that it syncs, with --entry"
    )]
    NoRoot,
    #[error("{0} yields no Application")]
    NoApplication(String),
    #[error("{start} yields no Application; {}: {}", unseen.what, unseen.why)]
    NoneRead { start: String, unseen: Unseen },
}

impl From<ArgoError> for Failure {
    fn from(error: ArgoError) -> Self {
        Self::of_engine(error)
    }
}
