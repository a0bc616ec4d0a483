//! What the user's own checkout shows of its remotes, branches and tags. Nothing is fetched.

use std::path::{Path, PathBuf};

use crate::revision::{git, run};
use crate::{GitReference, Result, address};

const USUAL_DEFAULT_BRANCHES: [&str; 2] = ["main", "master"];

/// A folder within a Git checkout.
pub struct Checkout {
    top: PathBuf,
    folder: PathBuf,
}

/// A remote of a checkout.
pub struct Remote {
    /// Such as `origin`.
    pub name: String,
    /// It may hold a login.
    pub url: String,
}

impl Checkout {
    /// The checkout that holds `folder`, if one does.
    pub fn around(folder: &Path) -> Option<Self> {
        let folder = folder.canonicalize().ok()?;
        let top = folder.ancestors().find(|above| above.join(".git").exists())?.to_owned();
        Some(Self { top, folder })
    }

    /// The top of the working tree.
    pub fn top(&self) -> &Path {
        &self.top
    }

    /// Every file that Git tracks, named from the top.
    pub fn tracked_files(&self) -> Result<Vec<String>> {
        let listing = run(git(&self.top).args(["ls-files", "-z"]))?;
        Ok(listing.split_terminator('\0').map(String::from).collect())
    }

    /// Whether the folder only happens to lie in this checkout: Git tracks files, but none in it.
    pub fn leaves_out_the_folder(&self) -> Result<bool> {
        let tracked = self.tracked_files()?;
        let is_inside = |file: &String| self.top.join(file).starts_with(&self.folder);
        Ok(!tracked.is_empty() && !tracked.iter().any(is_inside))
    }

    /// Its remotes.
    pub fn remotes(&self) -> Result<Vec<Remote>> {
        let remote = |name: &str| {
            let url = run(git(&self.top).args(["remote", "get-url", "--", name]))?;
            Ok(Remote { name: name.into(), url })
        };
        run(git(&self.top).arg("remote"))?.lines().map(remote).collect()
    }

    /// The ref or commit here that stands for `reference` of the repository whose URL `is_wanted`
    /// accepts. A remote-tracking branch wins over a local one. `None` if the checkout lacks it.
    pub fn resolve(
        &self,
        reference: &GitReference,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Option<String>> {
        let listing = run(git(&self.top).args(["for-each-ref", "--format=%(refname)"]))?;
        let refs: Vec<&str> = listing.lines().collect();
        let existing = |name: String| refs.contains(&name.as_str()).then_some(name);
        let below = |folder| refs.iter().filter_map(move |name| name.strip_prefix(folder));

        // A fork's branch says nothing of the repository that it was forked from.
        let (wanted, others): (Vec<Remote>, Vec<Remote>) =
            self.remotes()?.into_iter().partition(|remote| is_wanted(&remote.url));
        let mut remotes = if wanted.is_empty() { others } else { wanted };
        remotes.sort_by_key(|remote| remote.name != "origin");
        let tracking = |branch: &str| {
            remotes
                .iter()
                .find_map(|remote| existing(format!("refs/remotes/{}/{branch}", remote.name)))
        };
        let local = |branch: &str| existing(format!("refs/heads/{branch}"));
        let usual = |find: &dyn Fn(&str) -> Option<String>| {
            USUAL_DEFAULT_BRANCHES.into_iter().find_map(find)
        };
        // With no remote, the names of branches need not be those of the server.
        let stand_in = || match below("refs/heads/").collect::<Vec<_>>()[..] {
            _ if !remotes.is_empty() => None,
            [only] => local(only),
            _ => usual(&local),
        };
        let branch = |name: &str| tracking(name).or_else(|| local(name)).or_else(stand_in);

        Ok(match reference {
            GitReference::Default => tracking("HEAD")
                .or_else(|| usual(&tracking))
                .or_else(|| usual(&local))
                .or_else(stand_in),
            GitReference::Branch(name) => branch(name),
            GitReference::Tag(name) => existing(format!("refs/tags/{name}")),
            GitReference::Semver(range) => {
                let highest = address::highest(below("refs/tags/"), &address::range(range)?);
                highest.ok().map(|tag| format!("refs/tags/{tag}"))
            }
            GitReference::Name(name) => match name.strip_prefix("refs/heads/") {
                Some(name) => branch(name),
                None if name.starts_with("refs/") => existing(name.clone()),
                None => existing(format!("refs/tags/{name}")).or_else(|| branch(name)),
            },
            GitReference::Commit(hash) => Some(hash.clone()),
        })
    }
}
