//! Why a cluster cannot be compared with a repository.

use std::path::PathBuf;

use groundup_repo::Failure;

/// Why there is no diagnosis.
#[derive(Debug, thiserror::Error)]
pub enum DoctorError {
    /// The repository cannot be read.
    #[error(transparent)]
    Repository(#[from] Failure),
    /// Nothing that runs on a cluster applies the repository.
    #[error("{} is no repository for {engines}; leave it out to read the cluster alone", path.display())]
    NoEngine {
        /// The repository.
        path: PathBuf,
        /// The names of the engines that would do.
        engines: String,
    },
    /// These clusters of the repository fit the snapshot equally well.
    #[error("cannot tell which cluster of the repository this is; name one with --entry: {}", .0.join(", "))]
    AmbiguousCluster(Vec<String>),
}
