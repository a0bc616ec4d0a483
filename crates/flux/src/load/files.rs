//! The files of a source, or why they are not available.

use std::sync::Arc;

use groundup_manifest::{ObjectId, Tree};
use groundup_model::Obstacle;
use groundup_report::wording;

use crate::spec::UnsupportedSource;

/// How deep sources may be made of sources. Each level takes stack.
pub(super) const MAX_SOURCE_DEPTH: usize = 16;
/// How many files a source may take from others. A chain of sources can double them at each link.
const MAX_COPIED_FILES: usize = 100_000;

pub(crate) type SourceFiles = Result<Arc<Tree>, Unavailable>;

/// A source whose files are not available.
#[derive(Clone)]
pub(crate) struct Unavailable {
    /// The source.
    pub what: Box<ObjectId>,
    pub why: SourceError,
    /// Words that hint at what it holds.
    pub address: String,
    /// It is a third party's release, and no part of the user's own fleet.
    pub foreign: bool,
}

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum SourceError {
    #[error("it is not declared")]
    Undeclared,
    #[error("it includes itself")]
    IncludesItself,
    #[error("sources include one another more than {MAX_SOURCE_DEPTH} deep")]
    TooDeep,
    #[error("it takes more than {MAX_COPIED_FILES} files from other sources")]
    TooManyFiles,
    #[error(transparent)]
    Unsupported(#[from] UnsupportedSource),
    /// The cache's reason why it lacks the files.
    #[error("{}", wording::obstacle(.0))]
    NotFetched(Box<Obstacle>),
    /// Why its ignore patterns do not compile.
    #[error("{0}")]
    IgnorePatterns(String),
    #[error("{generator} copies from `{from}`, which is not @alias/path of one of its sources")]
    UnknownAlias { generator: Box<ObjectId>, from: String },
    #[error("groundup does not unpack archives")]
    Archive,
    #[error(transparent)]
    Glob(#[from] globset::Error),
    #[error(transparent)]
    Unreadable(#[from] groundup_manifest::Error),
}

impl From<SourceError> for Obstacle {
    fn from(error: SourceError) -> Self {
        match error {
            SourceError::NotFetched(why) => *why,
            other => Self::Error(other.to_string()),
        }
    }
}

impl SourceError {
    /// Why the manifests of a source were not read.
    pub(super) fn for_manifests(self) -> Obstacle {
        match self {
            Self::NotFetched(_) | Self::Unsupported(_) => {
                Obstacle::NoFolderGiven(Box::new(self.into()))
            }
            other => other.into(),
        }
    }
}

impl Unavailable {
    pub(super) fn new(source: &ObjectId, why: SourceError) -> Self {
        Self { what: source.clone().into(), why, address: String::new(), foreign: false }
    }

    /// Refuses `source` if it has taken too many files from others.
    pub(super) fn if_too_large(source: &ObjectId, copied: usize) -> Option<Self> {
        (copied > MAX_COPIED_FILES).then(|| Self::new(source, SourceError::TooManyFiles))
    }
}
