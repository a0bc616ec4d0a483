//! Flux's artifacts hold no symbolic links and nothing that Git ignores, so a file that the user
//! can see may be absent.

use std::path::Path;

use groundup_fetch::Ignored;
use groundup_manifest::{Error, path};

/// Adds the cause to a build's error, if the path that it misses is in `checkout` after all.
pub(super) fn explain_absence(checkout: &Path, error: &mut Error) {
    let Some(absent) = error.missing.as_deref().map(String::from) else { return };
    let mut on_the_way = path::folders(&absent).chain([absent.as_str()]);
    if let Some(link) = on_the_way.find(|prefix| checkout.join(prefix).is_symlink()) {
        error.message += &format!(" ({link} is a symbolic link, which Flux leaves out)");
    } else if checkout.join(&absent).exists() {
        let mut ignored = Ignored::below(checkout);
        let mut on_the_way = path::folders(&absent).chain([absent.as_str()]);
        if let Some(folder) = on_the_way.find(|prefix| ignored.skips(&checkout.join(prefix))) {
            error.message += &format!(" (Git ignores {folder})");
        }
    }
}
