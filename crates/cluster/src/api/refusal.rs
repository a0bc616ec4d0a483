//! How a request can fail, and which failures are transient.

use std::error::Error;
use std::iter::successors;
use std::time::Duration;

use groundup_manifest::GroupKind;
use groundup_needs::Engine;
use kube::client::AuthError;
use kube::core::Status;
use kube::core::response::StatusCause;

/// A request that did not succeed.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Refusal {
    /// The server answered with an error.
    #[error("{}", status.message.split_whitespace().collect::<Vec<_>>().join(" "))]
    Status {
        /// Its answer.
        status: Box<Status>,
        /// The pause that it asked for.
        retry_after: Option<Duration>,
    },
    /// Discovery does not list the kind.
    #[error("the cluster does not serve {}", kind_at(kind, version))]
    Unserved {
        /// The kind.
        kind: GroupKind,
        /// The version that was asked for, or empty for any.
        version: String,
    },
    /// No usable answer came.
    #[error("the API server does not answer: {0}")]
    Unreachable(String),
    /// The object is still being deleted.
    #[error("an earlier object of this name is still being deleted")]
    Terminating,
    /// The server would allow the write, but another manager owns these fields.
    #[error("{}", .0.iter().map(Conflict::to_string).collect::<Vec<_>>().join("; "))]
    Conflicts(Vec<Conflict>),
    /// An engine manages the object.
    #[error("{0} manages it")]
    Managed(Engine),
    /// A failure on the client's side, which retrying would not fix.
    #[error("{0}")]
    Hopeless(String),
}

/// A field that a write would change, and its manager.
#[derive(Clone, Debug, thiserror::Error)]
#[error("conflict with \"{manager}\": {field}")]
pub struct Conflict {
    /// The field manager that owns it.
    pub manager: String,
    /// Its path.
    pub field: String,
}

/// How long a refused request is worth retrying.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Patience {
    None,
    /// Admission and authorization read from caches, which lag by moments.
    Brief,
    Full,
}

/// Phrases in a 403 that is transient: a controller is about to create or remove something, or
/// kcp's caches have not seen it yet.
const PASSING: [&str; 8] = [
    "workspace access not permitted",
    "no permission to bind to export",
    "cannot be resolved",
    "workspacetype",
    "error looking up service account",
    "because it is being terminated",
    "not yet ready to handle request",
    "status unknown for quota",
];

/// What the server says, with the code 500, of an object that does not fit its schema, and of a value
/// that it cannot decode, such as base64 or a quantity.
const MALFORMED: [&str; 3] =
    ["failed to create typed patch", "unable to convert unstructured object", "illegal base64"];

impl Refusal {
    /// The HTTP status code, if the server answered.
    pub fn code(&self) -> Option<u16> {
        match self {
            Self::Status { status, .. } => Some(status.code),
            _ => None,
        }
    }

    /// Whether the object, its namespace or its kind does not exist.
    pub fn is_absence(&self) -> bool {
        matches!(self, Self::Unserved { .. }) || self.code() == Some(404)
    }

    /// What the server says of particular fields.
    pub(crate) fn causes(&self) -> impl Iterator<Item = &StatusCause> {
        let details = match self {
            Self::Status { status, .. } => status.details.as_ref(),
            _ => None,
        };
        details.into_iter().flat_map(|details| &details.causes)
    }

    /// The fields of other managers that the write would change.
    pub(crate) fn conflicts(&self) -> Vec<Conflict> {
        if let Self::Conflicts(conflicts) = self {
            return conflicts.clone();
        }
        // The server names the manager only in its message, in quotes.
        let conflict = |cause: &StatusCause| Conflict {
            manager: cause.message.split('"').nth(1).unwrap_or_default().into(),
            field: cause.field.clone(),
        };
        self.causes().filter(|cause| cause.reason == "FieldManagerConflict").map(conflict).collect()
    }

    pub(crate) fn is_field_conflict(&self) -> bool {
        !self.conflicts().is_empty()
    }

    pub(crate) fn retry_after(&self) -> Option<Duration> {
        match self {
            Self::Status { retry_after, .. } => *retry_after,
            _ => None,
        }
    }

    pub(crate) fn patience(&self) -> Patience {
        let status = match self {
            Self::Status { status, .. } => status,
            Self::Unserved { kind, .. } if groundup_needs::is_built_in(&kind.group) => {
                return Patience::Brief;
            }
            Self::Unserved { .. } | Self::Unreachable(_) | Self::Terminating => {
                return Patience::Full;
            }
            Self::Conflicts(_) | Self::Managed(_) | Self::Hopeless(_) => return Patience::None,
        };
        let says = |words: &str| status.message.contains(words);
        match status.code {
            _ if self.is_field_conflict() || MALFORMED.into_iter().any(says) => Patience::None,
            _ if says("denied the request") => Patience::None,
            408 | 429 | 500.. => Patience::Full,
            403 if PASSING
                .into_iter()
                .any(|phrase| status.message.to_lowercase().contains(phrase)) =>
            {
                Patience::Full
            }
            401 | 403 | 404 | 409 | 410 => Patience::Brief,
            _ => Patience::None,
        }
    }
}

impl From<Status> for Refusal {
    fn from(status: Status) -> Self {
        Self::Status { status: Box::new(status), retry_after: None }
    }
}

impl From<kube::Error> for Refusal {
    fn from(error: kube::Error) -> Self {
        let chain = || successors(Some(&error as &dyn Error), |&cause| cause.source());
        // The messages of these hold the plugin's environment and output, and so credentials.
        match chain().find_map(|cause| cause.downcast_ref()) {
            Some(AuthError::AuthExecRun { out, .. }) => {
                return Self::Hopeless(format!(
                    "the kubeconfig's exec plugin failed ({})",
                    out.status
                ));
            }
            Some(AuthError::AuthExecParse(_)) => {
                return Self::Hopeless(
                    "the kubeconfig's exec plugin printed no ExecCredential".into(),
                );
            }
            _ => {}
        }
        let cause = chain().last().map(ToString::to_string).unwrap_or_default();
        match error {
            kube::Error::Api(status) => (*status).into(),
            kube::Error::HyperError(_) | kube::Error::Service(_) | kube::Error::ReadEvents(_) => {
                Self::Unreachable(cause)
            }
            other => Self::Hopeless(other.to_string()),
        }
    }
}

fn kind_at(GroupKind { group, kind }: &GroupKind, version: &str) -> String {
    let api = [group.as_str(), version].into_iter().filter(|part| !part.is_empty());
    format!("kind {kind} ({})", api.collect::<Vec<_>>().join("/"))
}

/// Turns the absence of an object, its namespace or its kind into `None`.
pub fn unless_absent<T>(result: Result<T, Refusal>) -> Result<Option<T>, Refusal> {
    match result {
        Err(refusal) if refusal.is_absence() => Ok(None),
        other => other.map(Some),
    }
}
