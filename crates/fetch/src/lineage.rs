//! Which repository a checkout is of.

use std::path::Path;

use crate::checkout::{git, text};

/// How many clones of clones are followed back.
const MAX_LOCAL_CLONES: usize = 4;

/// What all the checkouts of one repository have in common.
#[derive(Default)]
pub struct Lineage {
    /// The URL of the remote `origin`, or else of the first remote, if that is on a host.
    pub remote: Option<String>,
    /// The first commit, unless the clone is shallow.
    pub root_commit: Option<String>,
}

impl Lineage {
    /// Of the checkout at `top`. A clone of a local folder has the lineage of that folder.
    pub fn of(top: &Path) -> Self {
        let (mut lineage, mut folder) = (Self::default(), top.to_owned());
        for _ in 0..MAX_LOCAL_CLONES {
            // Named outright, so that Git does not go on to a repository around it.
            let git_dir = Some(folder.join(".git")).filter(|path| path.exists());
            let git_dir = git_dir.unwrap_or_else(|| folder.clone());
            let ask = |arguments: &[&str]| {
                let mut git = git(&folder);
                // A partial clone would otherwise fetch what it lacks.
                git.env("GIT_ALLOW_PROTOCOL", "");
                text(git.arg("--git-dir").arg(&git_dir).args(arguments)).ok()
            };
            if lineage.root_commit.is_none()
                && ask(&["rev-parse", "--is-shallow-repository"]).as_deref() == Some("false")
            {
                lineage.root_commit =
                    ask(&["rev-list", "--first-parent", "--max-parents=0", "HEAD"]);
            }
            let listed = ask(&["config", "--local", "--get-regexp", r"^remote\..*\.url$"]);
            let remotes = listed.iter().flat_map(|text| text.lines());
            let remotes = remotes.filter_map(|line| line.split_once(' '));
            let Some((_, url)) = remotes.min_by_key(|(key, _)| *key != "remote.origin.url") else {
                break;
            };
            let path = url.strip_prefix("file://").unwrap_or(url);
            // Git's own rule: a colon before the first slash names a host.
            if path.split('/').next().is_some_and(|start| start.contains(':')) {
                lineage.remote = Some(url.into());
                break;
            }
            folder = folder.join(path);
        }
        lineage
    }
}
