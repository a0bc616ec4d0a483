//! Places in files, and errors that name one.

use std::fmt;
use std::sync::Arc;

use crate::path;

/// The file and line that wrote a value. The default is "nowhere", for made-up values.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Origin {
    file: Option<Arc<str>>,
    line: u32,
}

impl Origin {
    /// A place in `file`, whose lines count from 1.
    pub fn new(file: impl Into<Arc<str>>, line: u32) -> Self {
        Self { file: Some(file.into()), line }
    }

    /// The file's path in the repository, if the value came from one.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// The line, from 1.
    pub fn line(&self) -> u32 {
        self.line
    }

    /// Another line of the same file.
    pub fn at_line(&self, line: u32) -> Self {
        Self { file: self.file.clone(), line }
    }

    /// This place if it is in a file, else `other`.
    pub fn or<'a>(&'a self, other: &'a Self) -> &'a Self {
        if self.file.is_some() { self } else { other }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.file {
            Some(file) => write!(f, "{file}:{}", self.line),
            None => f.write_str("(generated)"),
        }
    }
}

/// Something wrong with the input, at a known place. The message never quotes a Secret's values.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{origin}: {message}")]
pub struct Error {
    /// Where the fault is.
    pub origin: Origin,
    /// The cause, as a lower-case phrase.
    pub message: String,
    /// The path from the top of the tree, if the fault is that nothing is there.
    pub missing: Option<Box<str>>,
}

impl Error {
    /// An error at `origin`.
    pub fn new(origin: &Origin, message: impl Into<String>) -> Self {
        Self { origin: origin.clone(), message: message.into(), missing: None }
    }

    /// Records that nothing is at the path `written`, which starts from `folder`.
    pub fn with_missing(self, folder: &str, written: &str) -> Self {
        Self { missing: path::join(folder, written).map(Into::into), ..self }
    }

    /// Records that nothing is at the path `written`, which starts beside the file at fault.
    pub fn with_missing_neighbour(self, written: &str) -> Self {
        let folder = path::parent(self.origin.file().unwrap_or_default()).to_owned();
        self.with_missing(&folder, written)
    }
}
