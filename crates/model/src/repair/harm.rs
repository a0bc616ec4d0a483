//! What an edit would do to the other readers of a folder.

use groundup_manifest::{ObjectId, Origin};

/// What an edit would do to something that reads the same folders, and is not loaded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Harm {
    /// A reader would be affected.
    Known {
        /// What reads the folder.
        reader: Box<ReaderName>,
        /// The folder, which is empty for the top.
        folder: String,
        /// What would change for it.
        effect: Effect,
    },
    /// Git failed to list the readers, with this message.
    Unknown(String),
}

/// What would change for a reader.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It would no longer apply this object.
    Loses(ObjectId),
    /// It would also apply this object.
    Gains(ObjectId),
    /// It would apply another version of this object.
    Changes(ObjectId),
    /// Its build would fail.
    Breaks,
    /// It would get a dependency of this name, which its cluster lacks.
    Waits(String),
    /// It would generate a unit for the folder.
    GainsUnit,
    /// It would delete the unit that it generates for the folder.
    LosesUnit,
}

/// Something that reads a folder of the repository.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReaderName {
    /// The object that is declared here.
    Declared(ObjectId, Origin),
    /// A reader on the cluster of this name.
    OnCluster(Box<ReaderName>, String),
    /// A source of this engine, outside any of its objects.
    Source(&'static str, Origin),
    /// A remote base that points back at the repository.
    RemoteBase(Origin),
    /// The entry of a plan that lists the folder.
    Plan(Origin),
    /// A file that does not parse, and mentions the folder.
    UnparsedFile(String),
    /// A script, a playbook or Terraform, at the place where it applies the file.
    Program(Origin),
    /// An overlay that no cluster builds.
    IdleOverlay,
    /// The symbolic link at this path.
    Symlink(String),
}
