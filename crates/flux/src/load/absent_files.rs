//! Flux's artifacts hold no symbolic links and nothing that Git ignores, so a file that the user
//! can see may be absent.

use groundup_manifest::Error;
use groundup_repo::Repository;
use groundup_repo::left_out::{self, LeftOut};

/// Adds the cause to a build's error, if the path that it misses is in the checkout after all.
pub(super) fn explain_absence(repository: &Repository, error: &mut Error) {
    let Some(absent) = error.missing.as_deref() else { return };
    error.message += &match left_out::cause(repository, absent) {
        Some(LeftOut::Link(link)) => format!(" ({link} is a symbolic link, which Flux leaves out)"),
        Some(LeftOut::Ignored(folder)) => format!(" (Git ignores {folder})"),
        None => return,
    };
}
