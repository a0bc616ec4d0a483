//! Things that can be true of a cluster.

use std::fmt;

use groundup_manifest::secret::Name;
use groundup_manifest::{Object, ObjectId, SmolStr, split_api_version};

/// Something true of the cluster. It displays as what one waits for: "needs {fact}".
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Fact {
    /// The API server knows a kind.
    Served(Api),
    /// An object has been created.
    Exists(ObjectId),
    /// An object or unit is ready.
    Ready(ObjectId),
    /// An object or unit has come to a milestone, named by a phrase that its identity completes:
    /// "a pod that mounts". With an empty phrase, the object is simply usable.
    Reached(&'static str, ObjectId),
    /// A unit has got through so many of its steps.
    Stage(ObjectId, usize),
    /// A host name answers.
    Answers(Name),
    /// Something that is no one object, named by a noun phrase: "a default StorageClass".
    Provided(Name),
    /// A fact of the kcp workspace with this path.
    Within(SmolStr, Box<Fact>),
}

impl Fact {
    /// The fact as it is of `workspace`, unless it already says where it holds. An empty path stands
    /// for an ordinary cluster.
    pub fn within(self, workspace: &str) -> Self {
        match self {
            Self::Within(own, fact) if own.is_empty() => *fact,
            Self::Within(..) => self,
            _ if workspace.is_empty() => self,
            _ => Self::Within(workspace.into(), Box::new(self)),
        }
    }

    /// The fact, marked so that [`Self::within`] leaves it of no workspace.
    pub fn everywhere(self) -> Self {
        Self::Within(SmolStr::default(), Box::new(self))
    }

    /// The fact, without its workspace.
    pub(crate) fn anywhere(&self) -> &Self {
        match self {
            Self::Within(_, fact) => fact.anywhere(),
            _ => self,
        }
    }

    /// The object that it is about, if there is one.
    pub fn object(&self) -> Option<&ObjectId> {
        match self {
            Self::Exists(id) | Self::Ready(id) | Self::Reached(_, id) => Some(id),
            _ => None,
        }
    }
}

impl fmt::Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Served(api) => api.fmt(f),
            Self::Exists(id) | Self::Ready(id) => id.fmt(f),
            Self::Reached("", id) => id.fmt(f),
            Self::Reached(milestone, id) => write!(f, "{milestone} {id}"),
            Self::Stage(id, count) => write!(f, "step {count} of {id}"),
            Self::Answers(host) => write!(f, "host {host}"),
            Self::Provided(what) => f.write_str(what),
            Self::Within(workspace, fact) => write!(f, "{fact} in {workspace}"),
        }
    }
}

/// A kind at a version.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Api {
    /// The group, empty for the core group.
    pub group: SmolStr,
    /// The version.
    pub version: SmolStr,
    /// The kind, or empty for any kind of the group.
    pub kind: SmolStr,
}

impl Api {
    /// What must be served to write `object`.
    pub fn of(object: &Object) -> Self {
        let (group, version) = split_api_version(object.api_version());
        Self { group: group.into(), version: version.into(), kind: object.kind().into() }
    }

    /// Reads `group/version` or `group/version/Kind`, as Helm writes them.
    pub fn parse(text: &str) -> Self {
        let (api_version, kind) = match text.rsplit_once('/') {
            Some((rest, kind)) if kind.starts_with(char::is_uppercase) => (rest, kind),
            _ => (text, ""),
        };
        let (group, version) = split_api_version(api_version);
        Self { group: group.into(), version: version.into(), kind: kind.into() }
    }
}

impl fmt::Display for Api {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { group, version, kind } = self;
        match kind.as_str() {
            "" => write!(f, "API {group}/{version}"),
            kind => write!(f, "kind {kind} ({group}/{version})"),
        }
    }
}
