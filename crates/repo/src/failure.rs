//! Why a repository could not be checked at all.

use std::io;
use std::path::PathBuf;

use groundup_manifest::Error;

/// Why a repository could not be checked at all.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// A folder or a file is not readable.
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable {
        /// The folder or file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The folder of a `--source` is not readable.
    #[error("cannot read --source {name}={}: {cause}", folder.display())]
    NoSourceFolder {
        /// The source.
        name: String,
        /// The folder.
        folder: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// `groundup.toml`, or a file that it names, is wrong.
    #[error(transparent)]
    Config(#[from] Error),
    /// The start that the user named does not exist.
    #[error("{0} is not in this repository")]
    NoSuchEntry(String),
    /// An engine finds nothing to start from, or cannot do what is asked. Each has its own error type.
    #[error(transparent)]
    Engine(Box<dyn std::error::Error + Send + Sync>),
}

impl Failure {
    /// Wraps an engine's own error.
    pub fn of_engine(error: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self::Engine(Box::new(error))
    }
}
