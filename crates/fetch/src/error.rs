//! Why a fetch failed.

use std::io;

use groundup_manifest::secret::{Scrubber, bare_urls};

use crate::Wanted;

/// Servers and tools can say a great deal.
const MAX_CHARS: usize = 300;

/// Why a fetch failed, in one line with no credentials. It does not repeat what was wanted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct FetchError {
    message: String,
    pub(crate) needs_login: bool,
}

impl FetchError {
    /// A failure that says `message`, on one line and without any login.
    pub fn new(message: impl AsRef<str>) -> Self {
        let line = bare_urls(message.as_ref()).replace(char::is_control, " ");
        Self { message: line.trim().chars().take(MAX_CHARS).collect(), needs_login: false }
    }

    /// Servers and tools quote the address, which may hold a value of a Secret.
    pub(crate) fn without_values_of(self, wanted: &Wanted) -> Self {
        let mut scrubber = Scrubber::default();
        wanted.clone().texts().iter().for_each(|text| scrubber.add_marked(text));
        Self { message: scrubber.scrub(&self.message), ..self }
    }

    pub(crate) fn status(status: ureq::http::StatusCode) -> Self {
        let needs_login = matches!(status.as_u16(), 401 | 403);
        Self { needs_login, ..Self::new(format!("the server answered {status}")) }
    }

    pub(crate) fn too_large() -> Self {
        Self::new("it is over the size limit")
    }

    pub(crate) fn too_slow() -> Self {
        Self::new("it took longer than the time limit")
    }
}

impl From<io::Error> for FetchError {
    fn from(error: io::Error) -> Self {
        match error.downcast::<ureq::Error>() {
            Ok(error) => error.into(),
            Err(error) => Self::new(error.to_string()),
        }
    }
}

impl From<ureq::Error> for FetchError {
    fn from(error: ureq::Error) -> Self {
        match error {
            ureq::Error::Timeout(_) => Self::too_slow(),
            ureq::Error::BodyExceedsLimit(_) => Self::too_large(),
            error => Self::new(error.to_string()),
        }
    }
}
